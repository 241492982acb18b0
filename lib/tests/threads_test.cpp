// Kernels on a real thread pool. The preset `threads` runs it under TSan.
#include <gtest/gtest.h>

#include <pthreadpool.h>
#include <stridewise/stridewise.h>

#include <atomic>
#include <memory>
#include <numeric>
#include <vector>

namespace stridewise {
namespace {

// TSan cannot see inside a pool that was built without it, so the hand-over to each task and back
// is repeated here, where it can. That orders the tasks after the caller, and not among themselves.
struct Pool {
  static void run(void* erased, ParallelFor::Task task, void* argument, size_t count) {
    Pool& pool = *static_cast<Pool*>(erased);
    pool.task = task;
    pool.argument = argument;
    pool.started.fetch_add(count, std::memory_order_release);
    pthreadpool_parallelize_1d(pool.threads.get(), run_one, &pool, count, 0);
    EXPECT_EQ(pool.finished.load(std::memory_order_acquire), pool.started.load());
  }

  static void run_one(void* erased, size_t index) {
    Pool& pool = *static_cast<Pool*>(erased);
    EXPECT_NE(pool.started.load(std::memory_order_acquire), 0U);
    pool.task(pool.argument, index);
    pool.finished.fetch_add(1, std::memory_order_release);
  }

  std::unique_ptr<pthreadpool, void (*)(pthreadpool_t)> threads{pthreadpool_create(3),
                                                                pthreadpool_destroy};
  ParallelFor::Task task = nullptr;
  void* argument = nullptr;
  std::atomic<size_t> started = 0;
  std::atomic<size_t> finished = 0;
};

using Kernel = Tensor& (*)(KernelRuntimeContext&, const Tensor&, IntArrayRef, Tensor&);

struct Call {
  std::vector<int32_t> run(ParallelFor parallel_for) const {
    std::vector<int32_t> source(kRoom);
    std::vector<int32_t> result(kRoom);
    std::iota(source.begin(), source.end(), 0);
    TensorImpl self(ScalarType::Int, sizes, source.data());
    TensorImpl impl(ScalarType::Int, sizes, result.data(), std::nullopt,
                    TensorShapeDynamism::DYNAMIC_BOUND, kRoom);
    Tensor out(&impl);
    KernelRuntimeContext ctx(parallel_for);
    kernel(ctx, Tensor(&self), argument, out);
    EXPECT_EQ(ctx.failure_state(), Error::Ok) << ctx.failure_message();
    return result;
  }

  static constexpr size_t kRoom = 1'100'000;
  Kernel kernel;
  std::vector<SizesType> sizes;
  std::vector<int64_t> argument;
};

// One for each strategy, with edges at which tiles and vectors overlap.
const Call kLargeCalls[] = {
    {permute_copy_out, {1031, 1033}, {1, 0}},
    {permute_copy_out, {3, 350001}, {1, 0}},
    {permute_copy_out, {350001, 3}, {1, 0}},
    {permute_copy_out, {601, 603, 3}, {1, 0, 2}},
    {permute_copy_out, {103, 105, 99}, {1, 0, 2}},
    {permute_copy_out, {1050001}, {0}},
    {repeat_out, {10601, 1}, {1, 99}},
    {repeat_out, {101, 3}, {1801, 2}},
    {flip_out, {1050001}, {0}},
    {[](KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef by, Tensor& out) -> Tensor& {
       return mul_scalar_out(ctx, self, by[0], out);
     },
     {1050001},
     {3}},
};

TEST(Threads, LargeCopiesAreSharedOutAndGiveTheSerialResult) {
  Pool pool;
  for (const Call& call : kLargeCalls) {
    SCOPED_TRACE(&call - kLargeCalls);
    const size_t before = pool.finished;
    EXPECT_TRUE(call.run({Pool::run, &pool, 3}) == call.run({}));
    EXPECT_EQ(pool.finished - before, 3U);
  }
}

TEST(Threads, RowsAreSharedOutAndGiveTheSerialResult) {
  std::vector<float> logits(size_t{1001} * 1100);
  for (size_t i = 0; i < logits.size(); ++i) logits[i] = static_cast<float>(i % 97) / 8;
  TensorImpl self(ScalarType::Float, {1001, 1100}, logits.data());
  const auto softmax = [&](int64_t dim, ParallelFor parallel_for) {
    std::vector<float> result(logits.size());
    TensorImpl impl(ScalarType::Float, {1001, 1100}, result.data());
    Tensor out(&impl);
    KernelRuntimeContext ctx(parallel_for);
    softmax_out(ctx, Tensor(&self), dim, false, out);
    return result;
  };
  Pool pool;
  for (const int64_t dim : {0, 1})
    EXPECT_TRUE(softmax(dim, {Pool::run, &pool, 3}) == softmax(dim, {}));
  EXPECT_EQ(pool.finished, 6U);
}

TEST(Threads, ASmallCopyStaysOnTheCallingThread) {
  Pool pool;
  Call{permute_copy_out, {1000, 1000}, {1, 0}}.run({Pool::run, &pool, 3});
  EXPECT_EQ(pool.started, 0U);
}

}  // namespace
}  // namespace stridewise

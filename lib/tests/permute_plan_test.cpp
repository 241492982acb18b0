// A permute that is planned once, and run on other data.
#include <gtest/gtest.h>
#include <stridewise/stridewise.h>

#include <numeric>
#include <vector>

namespace stridewise {
namespace {

// The large one streams, which it may do only to a place that starts a cache line.
TEST(PermutePlan, GivesWhatTheKernelGivesAtAnyAddress) {
  for (const SizesType side : {3, 64, 2048}) {
    const auto count = static_cast<size_t>(side) * static_cast<size_t>(side);
    std::vector<int32_t> from(count);
    std::iota(from.begin(), from.end(), 0);
    std::vector<int32_t> room(count + 32);
    int32_t* const aligned = room.data() + (64 - reinterpret_cast<uintptr_t>(room.data()) % 64) / 4;
    TensorImpl self(ScalarType::Int, {side, side}, from.data());
    TensorImpl impl(ScalarType::Int, {side, side}, aligned);
    Tensor out(&impl);
    KernelRuntimeContext ctx;
    const PermutePlan plan(ctx, Tensor(&self), {1, 0}, out);
    ASSERT_TRUE(plan);
    EXPECT_EQ(aligned[1], 0);

    permute_copy_out(ctx, Tensor(&self), {1, 0}, out);
    const std::vector expected(aligned, aligned + count);
    const std::vector other = from;
    for (int32_t* const to : {aligned, aligned + 1}) {
      std::ranges::fill(room, -1);
      plan.run(ctx, other.data(), to);
      EXPECT_TRUE(std::equal(expected.begin(), expected.end(), to));
    }
  }
}

TEST(PermutePlan, OneThatIsRefusedOrEmptyWritesNothing) {
  int32_t from[2] = {1, 2};
  int32_t to[2] = {};
  for (const SizesType size : {2, 0}) {
    TensorImpl self(ScalarType::Int, {size}, from);
    TensorImpl impl(ScalarType::Int, {size}, to);
    Tensor out(&impl);
    KernelRuntimeContext ctx;
    const PermutePlan plan(ctx, Tensor(&self), {size / 2}, out);
    EXPECT_EQ(static_cast<bool>(plan), size == 0);
    EXPECT_EQ(ctx.refusal().has_value(), size != 0);
    plan.run(ctx, from, to);
    EXPECT_EQ(to[0], 0);
  }
}

}  // namespace
}  // namespace stridewise

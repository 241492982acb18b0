// The first three operators and the promises that all kernels share, as a user meets them.
#include <gtest/gtest.h>
#include <stridewise/stridewise.h>
#include <sys/mman.h>

#include <array>
#include <new>
#include <numeric>
#include <span>
#include <string>
#include <vector>

namespace stridewise {
namespace {

using Values = std::vector<int32_t>;

// A resizable tensor that holds 0, 1, 2 and so on in memory.
struct Ints {
  explicit Ints(ArrayRef<SizesType> sizes, OptionalArrayRef<DimOrderType> order = std::nullopt)
      : impl(ScalarType::Int, sizes, nullptr, order, TensorShapeDynamism::DYNAMIC_BOUND),
        values(static_cast<size_t>(tensor.numel())) {
    std::iota(values.begin(), values.end(), 0);
    impl.set_data(values.data());
  }

  TensorImpl impl;
  Tensor tensor{&impl};
  Values values;
};

class Kernel : public testing::Test {
 protected:
  std::string take_refusal() {
    EXPECT_EQ(ctx.failure_state(), Error::InvalidArgument);
    std::string message = ctx.failure_message();
    ctx.clear_failure();
    return message;
  }

  void TearDown() override { EXPECT_EQ(ctx.failure_state(), Error::Ok) << ctx.failure_message(); }

  KernelRuntimeContext ctx;
};

TEST_F(Kernel, PermuteResizesAndReturnsItsOut) {
  const Ints self({2, 3});
  Ints out({6, 1});
  EXPECT_EQ(&permute_copy_out(ctx, self.tensor, {-1, 0}, out.tensor), &out.tensor);
  EXPECT_TRUE(out.tensor.sizes().equals({3, 2}));
  EXPECT_EQ(out.values, (Values{0, 3, 1, 4, 2, 5}));
}

TEST_F(Kernel, PermuteFollowsTheDimOrderOfEachOperand) {
  const Ints self({1, 2, 1, 3}, {0, 2, 3, 1});
  Ints out({1, 1, 3, 2}, {0, 3, 1, 2});
  permute_copy_out(ctx, self.tensor, {0, 2, 3, 1}, out.tensor);
  EXPECT_EQ(out.values, (Values{0, 2, 4, 1, 3, 5}));
}

// Every kernel prepares its outs in one of three ways: alone, in a dim order, or as a list.
TEST_F(Kernel, TheMetadataOfAStaticOutMayBeInReadOnlyMemory) {
  struct Metadata {
    SizesType sizes[2] = {1, 3};
    DimOrderType order[2] = {0, 1};
    StridesType strides[2] = {3, 1};
    TensorImpl impl{ScalarType::Int, 2, sizes, nullptr, order, strides};
  };
  void* const page =
      mmap(nullptr, sizeof(Metadata), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(page, MAP_FAILED);
  Values values(3);
  TensorImpl& impl = (new (page) Metadata)->impl;
  impl.set_data(values.data());
  ASSERT_EQ(mprotect(page, sizeof(Metadata), PROT_READ), 0);

  const Ints self({1, 3});
  Tensor out(&impl);
  flip_out(ctx, self.tensor, {1}, out);
  EXPECT_EQ(values, (Values{2, 1, 0}));
  _to_dim_order_copy_out(ctx, self.tensor, false, std::nullopt, out);
  _clone_dim_order_out(ctx, self.tensor, false, {0, 1}, out);
  _empty_dim_order_out(ctx, {1, 3}, {0, 1}, out);
  split_copy_out(ctx, self.tensor, 1, 0, {out});
  EXPECT_EQ(values, self.values);
  EXPECT_EQ(resize_tensor(out, {1, 3}), Error::Ok);
  EXPECT_EQ(resize_tensor(out, {3, 1}), Error::InvalidArgument);
  munmap(page, sizeof(Metadata));
}

TEST_F(Kernel, ListsComeInAnyContiguousContainer) {
  const Ints self({2, 3});
  Ints out({3, 2});
  const std::vector<int64_t> vector{1, 0};
  const int64_t plain[] = {1, 0};
  permute_copy_out(ctx, self.tensor, vector, out.tensor);
  permute_copy_out(ctx, self.tensor, std::array<int64_t, 2>{1, 0}, out.tensor);
  permute_copy_out(ctx, self.tensor, std::span(vector), out.tensor);
  permute_copy_out(ctx, self.tensor, plain, out.tensor);
  EXPECT_EQ(out.values, (Values{0, 3, 1, 4, 2, 5}));

  Ints transposed({3, 2}, {1, 0});
  _empty_dim_order_out(ctx, {2, 3}, vector, transposed.tensor);
  _empty_dim_order_out(ctx, {2, 3}, plain, transposed.tensor);
  _empty_dim_order_out(ctx, {2, 3}, std::optional<IntArrayRef>(vector), transposed.tensor);
  EXPECT_TRUE(transposed.tensor.strides().equals({1, 2}));
}

TEST_F(Kernel, RankZeroIsOneElement) {
  Ints self({});
  self.values[0] = 7;
  Ints same({});
  Ints tiled({2});
  permute_copy_out(ctx, self.tensor, {}, same.tensor);
  repeat_out(ctx, self.tensor, {2}, tiled.tensor);
  EXPECT_EQ(same.values, Values{7});
  EXPECT_EQ(tiled.values, (Values{7, 7}));
}

TEST_F(Kernel, RepeatTilesAndAddsLeadingDimensions) {
  const Ints self({2});
  Ints out({2, 4});
  EXPECT_EQ(repeat_tensor(self.tensor, {4, 1}, out.tensor), Error::InvalidArgument);
  EXPECT_EQ(repeat_tensor(self.tensor, {2, 2}, out.tensor), Error::Ok);
  EXPECT_EQ(out.values, (Values{0, 1, 0, 1, 0, 1, 0, 1}));
}

TEST_F(Kernel, AnEmptyResultWithHugeSizesNeedsNoData) {
  const Ints self({1, 0});
  Ints out({0, 0});
  repeat_out(ctx, self.tensor, {INT32_MAX, INT64_MAX}, out.tensor);
  EXPECT_TRUE(out.tensor.sizes().equals({INT32_MAX, 0}));
}

TEST_F(Kernel, EmptyComparesLayoutsAtTheNewSizes) {
  Ints out({2, 3, 2});
  EXPECT_EQ(_empty_dim_order_out({2, 3, 2}, {0, 2, 1}, out.tensor), Error::InvalidArgument);
  EXPECT_EQ(_empty_dim_order_out({2, 0, 2}, {0, 2, 1}, out.tensor), Error::InvalidArgument);
  EXPECT_EQ(_empty_dim_order_out({2, 1, 2}, {0, 1, -1}, out.tensor), Error::InvalidArgument);
  EXPECT_EQ(_empty_dim_order_out({2, 1, 2}, {0, 2, 1}, out.tensor), Error::Ok);
  _empty_dim_order_out(ctx, {3, 2, 2}, std::nullopt, out.tensor);
  EXPECT_TRUE(out.tensor.sizes().equals({3, 2, 2}));
  EXPECT_EQ(out.values, Ints({12}).values);
}

TEST_F(Kernel, ARefusalNamesArgumentValueAndRuleAndChangesNothing) {
  const Ints self({2, 3});
  Ints out({1, 6});
  permute_copy_out(ctx, self.tensor, {1, -1}, out.tensor);
  EXPECT_EQ(take_refusal(), "dims = [1,-1] must not name dimension 1 twice");
  permute_copy_out(ctx, self.tensor, {0, INT64_MIN}, out.tensor);
  EXPECT_EQ(take_refusal(), "dims[1] = -9223372036854775808 must be at least -2 and below 2");
  repeat_out(ctx, self.tensor, {1 << 30, 1}, out.tensor);
  EXPECT_EQ(take_refusal(),
            "repeats[0] = 1073741824 times the size 2 must be from 0 to 2147483647");
  repeat_out(ctx, self.tensor, {2, 1}, out.tensor);
  EXPECT_EQ(take_refusal(),
            "out of sizes [1,6] cannot take [4,3]: the capacity must hold every element (it is 6)");
  permute_copy_out(ctx, Ints({2, 3}, {1, 1}).tensor, {0, 1}, out.tensor);
  EXPECT_EQ(take_refusal(), "self is malformed: a dim order entry must appear only once (it is 1)");
  permute_copy_out(ctx, self.tensor, std::vector<int64_t>(1024, INT64_MIN), out.tensor);
  EXPECT_TRUE(
      take_refusal().ends_with(",...] must have one entry for each of self's 2 dimensions"));
  EXPECT_TRUE(out.tensor.sizes().equals({1, 6}));
  EXPECT_EQ(out.values, self.values);
}

TEST_F(Kernel, OverlapIsOfTheBytesThatTheResultWillOccupy) {
  int32_t arena[] = {0, 0, 1, 2};
  const ManagedTensor self(arena + 2, {2}, ScalarType::Int);
  const ManagedTensor roomy(arena, {4}, ScalarType::Int);
  Tensor out = roomy.get_tensor();
  repeat_out(ctx, self.get_tensor(), {2}, out);
  EXPECT_EQ(take_refusal(), "out must not overlap the input of sizes [2]");
  repeat_out(ctx, self.get_tensor(), {1}, out);
  EXPECT_TRUE(ArrayRef<int32_t>(arena).equals({1, 2, 1, 2}));
}

TEST_F(Kernel, AFailureStaysButStopsNoLaterCall) {
  const Ints self({2, 2});
  Ints out({2, 2});
  permute_copy_out(ctx, Tensor(nullptr), {}, out.tensor);
  permute_copy_out(ctx, self.tensor, {1, 0}, out.tensor);
  EXPECT_EQ(out.values, (Values{0, 2, 1, 3}));
  EXPECT_TRUE(take_refusal().starts_with("self is malformed"));
}

}  // namespace
}  // namespace stridewise

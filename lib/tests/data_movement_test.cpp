// An example of each operator that moves data, as a user calls it.
#include <gtest/gtest.h>
#include <stridewise/stridewise.h>
#include <sys/mman.h>

#include <cstring>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

namespace stridewise {
namespace {

using Values = std::vector<int32_t>;
using Order = OptionalArrayRef<DimOrderType>;
constexpr auto kNone = std::nullopt;

// A static tensor that holds `first`, `first + 1` and so on in memory. A kernel that accepts it as
// an out has therefore found the sizes that the test gives.
struct Ramp {
  explicit Ramp(ArrayRef<SizesType> sizes, Order order = kNone, int32_t first = 0)
      : impl(ScalarType::Int, sizes, nullptr, order), values(static_cast<size_t>(tensor.numel())) {
    std::iota(values.begin(), values.end(), first);
    impl.set_data(values.data());
  }

  TensorImpl impl;
  Tensor tensor{&impl};
  Values values;
};

Values values(const Tensor& tensor) {
  return {tensor.const_data_ptr<int32_t>(), tensor.const_data_ptr<int32_t>() + tensor.numel()};
}

class Moves : public testing::Test {
 protected:
  Tensor& ramp(ArrayRef<SizesType> sizes, Order order = kNone, int32_t first = 0) {
    return ramps_.emplace_back(std::make_unique<Ramp>(sizes, order, first))->tensor;
  }
  Tensor& out(ArrayRef<SizesType> sizes, Order order = kNone) { return ramp(sizes, order, -1000); }
  Tensor& holding(const Values& entries, ArrayRef<SizesType> sizes, Order order = kNone) {
    Tensor& tensor = ramp(sizes, order);
    std::memcpy(tensor.mutable_data_ptr(), entries.data(), tensor.nbytes());
    return tensor;
  }

  std::string take_refusal() {
    std::string message = ctx.failure_message();
    ctx.clear_failure();
    return message;
  }

  void TearDown() override { EXPECT_EQ(ctx.failure_state(), Error::Ok) << ctx.failure_message(); }

  KernelRuntimeContext ctx;

 private:
  std::vector<std::unique_ptr<Ramp>> ramps_;
};

#define EXPECT_HOLDS(tensor, ...) EXPECT_EQ(values(tensor), (Values{__VA_ARGS__}))

TEST_F(Moves, EmptyChecksTheFormatAndWritesNothing) {
  Tensor& image = ramp({1, 2, 1, 2}, {0, 2, 3, 1});
  EXPECT_HOLDS(empty_out(ctx, {1, 2, 1, 2}, MemoryFormat::ChannelsLast, image), 0, 1, 2, 3);
  EXPECT_EQ(take_refusal(), "");
  empty_out(ctx, {1, 2, 1, 2}, MemoryFormat::Contiguous, image);
  EXPECT_EQ(take_refusal(),
            "out has dim order [0,2,3,1], but must be laid out as [0,1,2,3] at sizes [1,2,1,2]");
}

TEST_F(Moves, CopyInPlaceBroadcastsAndConvertsIntoSelf) {
  Tensor& self = out({2, 3}, {1, 0});
  float row[] = {1.5F, -2.5F, 7};
  TensorImpl src(ScalarType::Float, {3}, row);
  EXPECT_EQ(&copy_(ctx, self, Tensor(&src), false), &self);
  EXPECT_EQ(values(self), (Values{1, 1, -2, -2, 7, 7}));
}

TEST_F(Moves, CopyInPlaceTakesSelfAndItsNeighbourAndNoOtherOverlap) {
  int32_t arena[] = {0, 1, 2, 3, 4, 5, 6, 7};
  TensorImpl impl(ScalarType::Int, {2, 2}, arena);
  Tensor self(&impl);
  TensorImpl overlapping[] = {{ScalarType::Int, {2, 2}, arena + 3},
                              {ScalarType::Int, {2, 2}, arena, {1, 0}},
                              {ScalarType::Int, {2, 1}, arena},
                              {ScalarType::Float, {2, 2}, arena}};
  for (TensorImpl& src : overlapping) {
    copy_(ctx, self, Tensor(&src), false);
    EXPECT_EQ(take_refusal(), "src must not overlap self, which is written in place");
  }
  copy_(ctx, self, ramp({3}), false);
  EXPECT_EQ(take_refusal(), "src has sizes [3], which must broadcast to self's, [2,2]");
  copy_(ctx, self, self, false);
  EXPECT_EQ(values(self), (Values{0, 1, 2, 3}));

  TensorImpl neighbour(ScalarType::Int, {2, 2}, arena + 4);
  copy_(ctx, self, Tensor(&neighbour), false);
  EXPECT_EQ(values(self), (Values{4, 5, 6, 7}));
}

TEST_F(Moves, InputsMayShareTheirData) {
  const Tensor self = ramp({2});
  EXPECT_EQ(values(cat_out(ctx, {self, self}, 0, out({4}))), (Values{0, 1, 0, 1}));
  EXPECT_EQ(values(copy_out(ctx, self, self, false, out({2}))), (Values{0, 1}));
}

TEST_F(Moves, AScalarPastInt64FillsUInt64AndNotLong) {
  uint64_t data = 0;
  const auto pad = [&](ScalarType type) {
    TensorImpl self(type, {0}, nullptr);
    TensorImpl impl(type, {1}, &data);
    Tensor result(&impl);
    constant_pad_nd_out(ctx, Tensor(&self), {1, 0}, UINT64_MAX, result);
  };
  pad(ScalarType::Long);
  EXPECT_EQ(take_refusal(), "value = 1.844674e19 must be within the range of Long");
  pad(ScalarType::UInt64);
  EXPECT_EQ(data, UINT64_MAX);
}

// The suite lets a target refuse this call, but the library is to take what PyTorch takes.
TEST_F(Moves, APadThatAddsNothingTakesAnyValue) {
  EXPECT_EQ(values(constant_pad_nd_out(ctx, ramp({2}), {0, -1}, 1e30, out({1}))), Values{0});
}

TEST_F(Moves, ATensorOfRankZeroHasTwoMemoryFormats) {
  for (int code = INT8_MIN; code <= INT8_MAX; ++code) {
    clone_out(ctx, ramp({}), static_cast<MemoryFormat>(code), out({}));
    EXPECT_EQ(take_refusal().empty(), code == 0 || code == 1) << code;
  }
}

TEST_F(Moves, ClonesChangeOnlyTheLayout) {
  const Tensor self = ramp({2, 3});
  EXPECT_HOLDS(clone_out(ctx, self, kNone, out({2, 3}, {1, 0})), 0, 3, 1, 4, 2, 5);
  EXPECT_HOLDS(_clone_dim_order_out(ctx, self, false, {1, 0}, out({2, 3}, {1, 0})), 0, 3, 1, 4, 2,
               5);
  EXPECT_HOLDS(_to_dim_order_copy_out(ctx, self, true, kNone, out({2, 3})), 0, 1, 2, 3, 4, 5);
}

TEST_F(Moves, CopyAndExpandBroadcast) {
  EXPECT_HOLDS(copy_out(ctx, ramp({2, 3}), ramp({3}), false, out({2, 3})), 0, 1, 2, 0, 1, 2);
  EXPECT_HOLDS(expand_copy_out(ctx, ramp({2, 1}), {1, -1, 2}, false, out({1, 2, 2})), 0, 0, 1, 1);
}

TEST_F(Moves, TransposesSwapTwoDimensions) {
  EXPECT_HOLDS(t_copy_out(ctx, ramp({2, 3}), out({3, 2})), 0, 3, 1, 4, 2, 5);
  EXPECT_HOLDS(transpose_copy_int_out(ctx, ramp({2, 1, 2}), 0, -1, out({2, 1, 2})), 0, 2, 1, 3);
  EXPECT_HOLDS(transpose_copy_out(ctx, ramp({}, kNone, 7), 0, -1, out({})), 7);
}

TEST_F(Moves, ViewKeepsRowMajorOrderBetweenLayoutsWithNoCommonFactor) {
  EXPECT_HOLDS(view_copy_out(ctx, ramp({2, 3}, {1, 0}), {-1}, out({6})), 0, 2, 4, 1, 3, 5);
  EXPECT_HOLDS(view_copy_out(ctx, ramp({2, 3}, {1, 0}), {3, -1}, out({3, 2}, {1, 0})), 0, 4, 3, 2,
               1, 5);

  const Tensor wide = view_copy_out(ctx, ramp({17, 19}, {1, 0}), {19, 17}, out({19, 17}, {1, 0}));
  for (int32_t i = 0; i < 17 * 19; ++i) {
    ASSERT_EQ(wide.const_data_ptr<int32_t>()[i / 17 + i % 17 * 19], i / 19 + i % 19 * 17);
  }
}

TEST_F(Moves, SqueezeAndUnsqueezeTouchOnlyDimensionsOfSizeOne) {
  EXPECT_HOLDS(squeeze_copy_dim_out(ctx, ramp({1, 2, 1}), -1, out({1, 2})), 0, 1);
  EXPECT_HOLDS(squeeze_copy_dims_out(ctx, ramp({1, 2, 1}), {0, 1, 2}, out({2})), 0, 1);
  EXPECT_HOLDS(unsqueeze_copy_out(ctx, ramp({2}), -1, out({2, 1})), 0, 1);
}

TEST_F(Moves, PixelShuffleTradesChannelsForPixels) {
  EXPECT_HOLDS(pixel_shuffle_out(ctx, ramp({4, 1, 2}), 2, out({1, 2, 4})), 0, 2, 1, 3, 4, 6, 5, 7);
  EXPECT_HOLDS(pixel_unshuffle_out(ctx, ramp({1, 4, 2}), 2, out({4, 2, 1})), 0, 4, 1, 5, 2, 6, 3,
               7);
}

TEST_F(Moves, SliceClampsAndNarrowDoesNot) {
  const Tensor self = ramp({6});
  EXPECT_HOLDS(slice_copy_Tensor_out(ctx, self, 0, -5, 100, 2, out({3})), 1, 3, 5);
  EXPECT_HOLDS(slice_copy_out(ctx, self, 0, INT64_MIN, kNone, INT64_MAX, out({1})), 0);
  EXPECT_HOLDS(narrow_copy_out(ctx, self, 0, -3, 2, out({2})), 3, 4);
  EXPECT_EQ(take_refusal(), "");
  narrow_copy_out(ctx, self, 0, 4, 3, out({3}));
  EXPECT_EQ(take_refusal(), "length = 3 must be from 0 to 2");
}

TEST_F(Moves, PartsAreTakenByPosition) {
  const Tensor self = ramp({2, 3});
  EXPECT_HOLDS(select_copy_int_out(ctx, self, 1, -1, out({2})), 2, 5);
  EXPECT_HOLDS(diagonal_copy_out(ctx, self, 1, 0, 1, out({2})), 1, 5);
  EXPECT_EQ(diagonal_copy_out(ctx, self, INT64_MIN, 0, 1, out({0})).numel(), 0);
  EXPECT_HOLDS(unfold_copy_out(ctx, ramp({6}), 0, 3, 2, out({2, 3})), 0, 1, 2, 2, 3, 4);
}

TEST_F(Moves, AsStridedReadsMemoryAndStaysInsideIt) {
  const Tensor self = ramp({2, 3}, {1, 0});
  EXPECT_HOLDS(as_strided_copy_out(ctx, self, {2, 2}, {1, 3}, 1, out({2, 2})), 1, 4, 2, 5);
  as_strided_copy_out(ctx, self, {2, 2}, {1, 3}, 2, out({2, 2}));
  EXPECT_EQ(
      take_refusal(),
      "size = [2,2], stride = [1,3] and storage_offset = 2 must stay within self's 6 elements");
}

TEST_F(Moves, FlipAndRollReorder) {
  const Tensor self = ramp({2, 3});
  EXPECT_HOLDS(flip_out(ctx, self, {-1}, out({2, 3})), 2, 1, 0, 5, 4, 3);
  EXPECT_HOLDS(roll_out(ctx, self, {1, -1}, {0, 1}, out({2, 3})), 4, 5, 3, 1, 2, 0);
  EXPECT_HOLDS(roll_out(ctx, self, {INT64_MIN}, {1}, out({2, 3})), 2, 0, 1, 5, 3, 4);
  EXPECT_HOLDS(roll_out(ctx, self, {1}, {}, out({2, 3}, {1, 0})), 5, 2, 0, 3, 1, 4);
}

TEST_F(Moves, CatAndStackJoin) {
  const Tensor left = ramp({2, 1});
  const Tensor right = ramp({2, 2}, kNone, 10);
  EXPECT_HOLDS(cat_out(ctx, {ramp({0}), left, right}, -1, out({2, 3})), 0, 10, 11, 1, 12, 13);
  EXPECT_HOLDS(stack_out(ctx, {ramp({2}), ramp({2}, kNone, 10)}, 1, out({2, 2})), 0, 10, 1, 11);
  EXPECT_EQ(take_refusal(), "");
  cat_out(ctx, {left, right}, 0, out({4, 2}));
  EXPECT_EQ(take_refusal(), "tensors[1] has sizes [2,2], but must match [2,1] outside dimension 0");
}

TEST_F(Moves, SplitsFillEachOut) {
  const Tensor self = ramp({2, 3});
  const Tensor parts[] = {out({2, 2}), out({2, 1})};
  split_copy_Tensor_out(ctx, self, 2, 1, parts);
  EXPECT_HOLDS(parts[0], 0, 1, 3, 4);
  EXPECT_HOLDS(parts[1], 2, 5);

  split_with_sizes_copy_out(ctx, self, {1, 0, 2}, 1, {parts[1], out({2, 0}), parts[0]});
  EXPECT_HOLDS(parts[1], 0, 3);
  EXPECT_HOLDS(parts[0], 1, 2, 4, 5);

  const Tensor rows[] = {out({3}), out({3})};
  unbind_copy_int_out(ctx, self, 0, rows);
  EXPECT_HOLDS(rows[0], 0, 1, 2);
  EXPECT_HOLDS(rows[1], 3, 4, 5);
}

TEST_F(Moves, ScattersReplaceAPart) {
  const Tensor src = ramp({2}, kNone, 10);
  EXPECT_HOLDS(slice_scatter_out(ctx, ramp({5}), src, 0, 1, kNone, 2, out({5})), 0, 10, 2, 11, 4);
  EXPECT_HOLDS(select_scatter_out(ctx, ramp({2, 3}), src, 1, 1, out({2, 3})), 0, 10, 2, 3, 11, 5);
}

TEST_F(Moves, ConstantPadFillsAndCrops) {
  EXPECT_HOLDS(constant_pad_nd_out(ctx, ramp({1, 3}), {-1, 1, 1, 0}, 9, out({2, 3})), 9, 9, 9, 1, 2,
               9);
}

TEST_F(Moves, ReflectionMirrorsAboutTheEnds) {
  EXPECT_HOLDS(reflection_pad1d_out(ctx, ramp({1, 4}), {-1, 3}, out({1, 6})), 1, 2, 3, 2, 1, 0);
  EXPECT_HOLDS(reflection_pad2d_out(ctx, ramp({1, 2, 2}), {1, 0, 0, 1}, out({1, 3, 3})), 1, 0, 1, 3,
               2, 3, 1, 0, 1);
  EXPECT_HOLDS(reflection_pad3d_out(ctx, ramp({1, 2, 1, 1}), {0, 0, 0, 0, 1, 1}, out({1, 4, 1, 1})),
               1, 0, 1, 0);
}

TEST_F(Moves, ReplicationRepeatsTheEnds) {
  EXPECT_HOLDS(replication_pad1d_out(ctx, ramp({1, 2}), {-INT64_MAX, INT64_MAX}, out({1, 2})), 1,
               1);
  EXPECT_HOLDS(replication_pad2d_out(ctx, ramp({1, 1, 2}), {2, 0, 0, 1}, out({1, 2, 4})), 0, 0, 0,
               1, 0, 0, 0, 1);
  EXPECT_HOLDS(
      replication_pad3d_out(ctx, ramp({1, 2, 1, 1}), {0, 0, 0, 0, 1, 1}, out({1, 4, 1, 1})), 0, 0,
      1, 1);
}

TEST_F(Moves, IndicesPickPositionsInAnyLayout) {
  const Tensor self = ramp({2, 3});
  EXPECT_HOLDS(index_select_out(ctx, self, 0, holding({1, 0}, {2}), out({2, 3})), 3, 4, 5, 0, 1, 2);
  EXPECT_HOLDS(index_select_out(ctx, ramp({2, 3}, {1, 0}), 0, holding({1}, {}), out({1, 3})), 1, 3,
               5);
  const Tensor index = holding({2, 1, 0, 1}, {2, 2}, {1, 0});
  EXPECT_HOLDS(gather_out(ctx, self, 1, index, false, out({2, 2})), 2, 0, 4, 4);
}

TEST_F(Moves, ABadLastIndexLeavesTheOutUntouched) {
  EXPECT_HOLDS(index_select_out(ctx, ramp({3}), 0, holding({0, 3}, {2}), out({2})), -1000, -999);
  EXPECT_EQ(
      take_refusal(),
      "index holds 3 at place 1 of its memory, but its entries must be at least 0 and below 3");
}

TEST_F(Moves, EmptyTensorsOfHugeSizesReturnAtOnce) {
  const Tensor self = ramp({INT32_MAX, 0, INT32_MAX});
  Tensor& result = out({INT32_MAX, 0, INT32_MAX});
  flip_out(ctx, self, {0, 2}, result);
  roll_out(ctx, self, {5}, {}, result);
  view_copy_out(ctx, self, {INT32_MAX, -1, INT32_MAX}, result);
  cat_out(ctx, {self, self}, 1, result);
  constant_pad_nd_out(ctx, self, {1, -1}, 0, result);
  EXPECT_EQ(take_refusal(), "");
}

// The judge keeps a copy of each input, and so has no room for one this large. Here only the pages
// that are read take memory.
TEST_F(Moves, ASourceMayLieOverFourGibibytesFromItsStart) {
  constexpr int64_t kFar = 1'100'000'000;
  constexpr SizesType kSize = kFar + 65536;
  constexpr size_t kBytes = size_t{kSize} * sizeof(int32_t);
  void* const pages = mmap(nullptr, kBytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  ASSERT_NE(pages, MAP_FAILED);
  auto* const data = static_cast<int32_t*>(pages);
  std::iota(data + kFar, data + kSize, 1);
  TensorImpl self(ScalarType::Int, {kSize}, data);

  struct Read {
    std::vector<SizesType> sizes;
    std::vector<int64_t> steps;
  };
  for (const auto& [sizes, steps] :
       {Read{{2, 64, 64}, {kFar, 1, 64}}, Read{{64, 64, 2}, {64, 1, kFar}},
        Read{{64, 2, 64}, {64, kFar, 1}}, Read{{64, 2, 64}, {1, kFar, 0}}}) {
    Tensor& result = out(sizes);
    as_strided_copy_out(ctx, Tensor(&self), {sizes[0], sizes[1], sizes[2]}, steps, kNone, result);
    Values expected;
    for (int64_t i = 0; i < result.numel(); ++i) {
      expected.push_back(data[i / sizes[2] / sizes[1] * steps[0] +
                              i / sizes[2] % sizes[1] * steps[1] + i % sizes[2] * steps[2]]);
    }
    EXPECT_EQ(values(result), expected);
  }
  munmap(pages, kBytes);
}

}  // namespace
}  // namespace stridewise

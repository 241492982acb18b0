// What a caller can read of a failure: its code, its message and the structure of a refusal.
#include <gtest/gtest.h>
#include <stridewise/stridewise.h>

#include <deque>
#include <string>
#include <vector>

namespace stridewise {
namespace {

using Rule = Refusal::Rule;
using Bound = Refusal::Bound;

class Refusals : public testing::Test {
 protected:
  // A static tensor of at most 64 bytes, each of which is 1.
  Tensor& tensor(ArrayRef<SizesType> sizes, ScalarType type = ScalarType::Int) {
    void* const data = data_.emplace_back(64, 1).data();
    return handles_.emplace_back(&impls_.emplace_back(type, sizes, data));
  }

  void expect_refusal(const char* message, const Refusal& expected) {
    SCOPED_TRACE(message);
    EXPECT_EQ(ctx.failure_state(), Error::InvalidArgument);
    EXPECT_STREQ(ctx.failure_message(), message);
    const std::optional<Refusal> refusal = ctx.refusal();
    ctx.clear_failure();
    ASSERT_TRUE(refusal);
    EXPECT_STREQ(refusal->argument.name, expected.argument.name);
    EXPECT_EQ(refusal->argument.entry, expected.argument.entry);
    EXPECT_EQ(refusal->rule, expected.rule);
    EXPECT_EQ(refusal->value, expected.value);
    EXPECT_EQ(refusal->bound, expected.bound);
  }

  KernelRuntimeContext ctx;

 private:
  std::deque<std::vector<uint8_t>> data_;
  std::deque<TensorImpl> impls_;
  std::deque<Tensor> handles_;
};

TEST_F(Refusals, OfAnIntegerGiveItsRange) {
  const Tensor self = tensor({2, 3});
  Tensor& out = tensor({2, 3});
  flip_out(ctx, self, {0, 2}, out);
  expect_refusal("dims[1] = 2 must be at least -2 and below 2",
                 {{"dims", 1}, Rule::Value, 2, Bound{-2, 1}});
  select_copy_out(ctx, self, 1, -4, out);
  expect_refusal("index = -4 must be at least -3 and below 3",
                 {"index", Rule::Value, -4, Bound{-3, 2}});
  slice_copy_out(ctx, self, 0, 0, 1, 0, out);
  expect_refusal("step = 0 must be positive", {"step", Rule::Value, 0, Bound{1, INT64_MAX}});
  repeat_out(ctx, self, {-1, 1}, out);
  expect_refusal("repeats[0] = -1 must not be negative",
                 {{"repeats", 0}, Rule::Value, -1, Bound{0, INT64_MAX}});
  repeat_out(ctx, self, {1 << 30, 1}, out);
  expect_refusal("repeats[0] = 1073741824 times the size 2 must be from 0 to 2147483647",
                 {{"repeats", 0}, Rule::Value, 1 << 30, Bound{0, (1 << 30) - 1}});
  narrow_copy_out(ctx, self, 1, 1, 3, out);
  expect_refusal("length = 3 must be from 0 to 2", {"length", Rule::Value, 3, Bound{0, 2}});
  index_select_out(ctx, self, 1, tensor({1}), out);
  expect_refusal(
      "index holds 16843009 at place 0 of its memory, but its entries must be at least 0 and "
      "below 3",
      {"index", Rule::Index, 0x01010101, Bound{0, 2}});
}

TEST_F(Refusals, OfALengthGiveItsRange) {
  const Tensor self = tensor({2, 3});
  Tensor& out = tensor({2, 3});
  permute_copy_out(ctx, self, {0}, out);
  expect_refusal("dims = [0] must have one entry for each of self's 2 dimensions",
                 {"dims", Rule::Length, 1, Bound{2, 2}});
  repeat_out(ctx, self, {1}, out);
  expect_refusal("repeats = [1] must have an entry for each of self's 2 dimensions",
                 {"repeats", Rule::Length, 1, Bound{2, INT64_MAX}});
  view_copy_out(ctx, self, std::vector<int64_t>(17, 1), out);
  expect_refusal("size has 17 entries, but the rank must be at most 16",
                 {"size", Rule::Length, 17, Bound{0, 16}});
  reflection_pad1d_out(ctx, self, {1}, out);
  expect_refusal("padding = [1] must have 2 entries", {"padding", Rule::Length, 1, Bound{2, 2}});
  constant_pad_nd_out(ctx, self, {1}, 0, out);
  expect_refusal("pad = [1] must be pairs, at most one for each of self's 2 dimensions",
                 {"pad", Rule::Length, 1});
  constant_pad_nd_out(ctx, tensor({2}), {1, 1, 1, 1}, 0, out);
  expect_refusal("pad = [1,1,1,1] must be pairs, at most one for each of self's 1 dimensions",
                 {"pad", Rule::Length, 4, Bound{0, 2}});
  unbind_copy_out(ctx, self, 0, {out});
  expect_refusal("out has 1 tensors, but must have 2", {"out", Rule::Length, 1, Bound{2, 2}});
}

TEST_F(Refusals, OfARankGiveItsRange) {
  Tensor& out = tensor({2, 3});
  t_copy_out(ctx, tensor({1, 2, 3}), out);
  expect_refusal("self has sizes [1,2,3], but its rank must be at most 2",
                 {"self", Rule::Rank, 3, Bound{0, 2}});
  pixel_shuffle_out(ctx, tensor({2, 3}), 1, out);
  expect_refusal("self has sizes [2,3], but its rank must be at least 3",
                 {"self", Rule::Rank, 2, Bound{3, INT64_MAX}});
  reflection_pad1d_out(ctx, tensor({4}), {1, 1}, out);
  expect_refusal("self has sizes [4], but must have rank 2 or 3",
                 {"self", Rule::Rank, 1, Bound{2, 3}});
}

TEST_F(Refusals, OfOtherArgumentsGiveTheirRule) {
  const Tensor self = tensor({2, 3});
  Tensor& out = tensor({2, 3});
  flip_out(ctx, self, {1, -1}, out);
  expect_refusal("dims = [1,-1] must not name dimension 1 twice", {"dims", Rule::DistinctDims, 1});
  pixel_shuffle_out(ctx, tensor({6, 1, 1}), 2, out);
  expect_refusal("upscale_factor = 2 squared must divide self's 6 channels",
                 {"upscale_factor", Rule::Divides, 2});
  empty_out(ctx, {2, 3}, MemoryFormat::Preserve, out);
  expect_refusal("memory_format must not be Preserve, since there is no input",
                 {"memory_format", Rule::Format, 1});
  cat_out(ctx, {self, tensor({-4})}, 0, out);
  expect_refusal("tensors[1] is malformed: a size must be from 0 to 2147483647 (it is -4)",
                 {{"tensors", 1}, Rule::WellFormed, -4});
  view_copy_out(ctx, self, {5}, out);
  expect_refusal("size = [5] must hold self's 6 elements", {"size", Rule::Sizes});
  TensorImpl no_data(ScalarType::Int, {1}, nullptr);
  t_copy_out(ctx, Tensor(&no_data), out);
  expect_refusal("self has sizes [1], so its data must not be null", {"self", Rule::HasData});
}

TEST_F(Refusals, OfAScalarQuoteItToSevenDigits) {
  const std::pair<Scalar, std::string> values[] = {{300, "300"},
                                                   {-1.5e39, "-1.5e39"},
                                                   {256.0, "2.56e2"},
                                                   {1e300, "1e300"},
                                                   {9999999.6, "1e7"},
                                                   {1234567.6, "1.234568e6"},
                                                   {__builtin_inf(), "inf"},
                                                   {-__builtin_inf(), "-inf"},
                                                   {__builtin_nan(""), "nan"}};
  for (const auto& [value, text] : values) {
    constant_pad_nd_out(ctx, tensor({1}, ScalarType::Char), {1, 0}, value, tensor({2}));
    expect_refusal(("value = " + text + " must be within the range of Char").c_str(),
                   {"value", Rule::Representable});
  }
}

TEST_F(Refusals, OfAnOutGiveTheirRule) {
  const Tensor self = tensor({2, 3});
  t_copy_out(ctx, self, tensor({3, 2}, ScalarType::Float));
  expect_refusal("out has dtype Float, but must have Int", {"out", Rule::Dtype, 6, Bound{3, 3}});
  t_copy_out(ctx, self, tensor({2, 3}));
  expect_refusal(
      "out of sizes [2,3] cannot take [3,2]: a size of a static tensor cannot change (it is 2)",
      {"out", Rule::Resizable});
  _empty_dim_order_out(ctx, {2, 3}, {1, 0}, tensor({2, 3}));
  expect_refusal("out has dim order [0,1], but must be laid out as [1,0] at sizes [2,3]",
                 {"out", Rule::Layout});
}

TEST_F(Refusals, OneTensorIsNeitherInputAndOutNorTwoOuts) {
  Tensor& empty = tensor({0});
  flip_out(ctx, empty, {0}, empty);
  expect_refusal("out must not overlap the input of sizes [0]", {"out", Rule::NoOverlap});

  int32_t data[2];
  const ManagedTensor part(data, {2}, ScalarType::Int);
  split_with_sizes_copy_out(ctx, tensor({2}), {2, 0}, 0, {part.get_tensor(), part.get_tensor()});
  expect_refusal("out[1] must not overlap out[0]", {{"out", 1}, Rule::NoOverlap});
}

TEST_F(Refusals, LastUntilTheNextFailureOrUntilCleared) {
  EXPECT_FALSE(ctx.refusal());
  flip_out(ctx, tensor({2}), {1}, tensor({2}));
  flip_out(ctx, tensor({2}), {0}, tensor({2}));
  EXPECT_TRUE(ctx.refusal());
  ctx.fail(Error::Internal);
  EXPECT_FALSE(ctx.refusal());

  flip_out(ctx, tensor({2}), {1}, tensor({2}));
  ctx.clear_failure();
  EXPECT_FALSE(ctx.refusal());
  EXPECT_EQ(ctx.failure_state(), Error::Ok);
  EXPECT_STREQ(ctx.failure_message(), "");
}

TEST(Failures, KeepTheirCodeAndAsMuchOfTheMessageAsFits) {
  using enum Error;
  constexpr std::pair<Error, const char*> kNames[]{
      {Ok, "Ok"},
      {Internal, "Internal"},
      {NotSupported, "NotSupported"},
      {InvalidArgument, "InvalidArgument"},
      {MemoryAllocationFailed, "MemoryAllocationFailed"},
      {Error{1000}, "unknown"}};  // NOLINT(*EnumCastOutOfRange)
  const std::string message(KernelRuntimeContext::kMessageBytes, 'x');
  for (const auto& [error, name] : kNames) {
    EXPECT_STREQ(to_string(error), name);
    EXPECT_EQ(Result<ManagedTensor>(error).error(), error == Ok ? Internal : error);
    KernelRuntimeContext ctx(ParallelFor{.threads = 3});
    ctx.fail(error, message.c_str());
    EXPECT_EQ(ctx.parallel_for().threads, 3U);
    EXPECT_EQ(ctx.failure_state(), error);
    EXPECT_EQ(ctx.failure_message(), message.substr(1));
  }
}

}  // namespace
}  // namespace stridewise

// What the kernels that compute do where the suite has no verdict, or allows more than they
// promise.
#include <gtest/gtest.h>
#include <stridewise/stridewise.h>

#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <vector>

namespace stridewise {
namespace {

using Rule = Refusal::Rule;

template <typename T>
struct Array {
  Array(std::vector<T> elements, ArrayRef<SizesType> sizes)
      : values(std::move(elements)), impl(kScalarTypeOf<T>, sizes, values.data()) {}
  Array(std::initializer_list<T> elements)
      : Array(elements, {static_cast<SizesType>(elements.size())}) {}
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() = default;

  std::vector<T> values;
  TensorImpl impl;
  Tensor tensor{&impl};
};

class Arithmetic : public testing::Test {
 protected:
  // Takes the refusal away.
  std::optional<Rule> broken_rule() {
    const std::optional<Refusal> refusal = ctx.refusal();
    ctx.clear_failure();
    return refusal ? std::optional(refusal->rule) : std::nullopt;
  }

  float rstd_of(const std::vector<float>& row) {
    const auto length = static_cast<SizesType>(row.size());
    const Array<float> self(row, {length});
    Array<float> out(row, {length});
    Array<float> mean{0};
    Array<float> rstd{-1};
    native_layer_norm_out(ctx, self.tensor, {length}, std::nullopt, std::nullopt, 0, out.tensor,
                          mean.tensor, rstd.tensor);
    return rstd.values[0];
  }

  KernelRuntimeContext ctx;
};

TEST_F(Arithmetic, AClampDoesNotWrapABoundThatTheDtypeCannotHold) {
  const Array<uint8_t> self{0, 100, 255};
  Array<uint8_t> out{9, 9, 9};
  clamp_out(ctx, self.tensor, -1, 300, out.tensor);
  EXPECT_EQ(out.values, self.values);
  clamp_out(ctx, self.tensor, 256, std::nullopt, out.tensor);
  EXPECT_EQ(broken_rule(), Rule::Representable);
  clamp_out(ctx, self.tensor, std::nullopt, -1, out.tensor);
  EXPECT_EQ(broken_rule(), Rule::Representable);
}

TEST_F(Arithmetic, APowerDoesNotWrapAnExponentThatTheDtypeCannotHold) {
  const Array<int8_t> self{-1, 2, 3};
  Array<int8_t> out{9, 9, 9};
  pow_Tensor_Scalar_out(ctx, self.tensor, 5, out.tensor);
  EXPECT_EQ(out.values, (std::vector<int8_t>{-1, 32, -13}));
  pow_Tensor_Scalar_out(ctx, self.tensor, 256, out.tensor);
  EXPECT_EQ(broken_rule(), Rule::Representable);
}

TEST_F(Arithmetic, AMaskedFillRefusesAnIntegerThatTheDtypeCannotHold) {
  const Array<int8_t> self{1, 2};
  const Array<uint8_t> bytes{0, 1};
  TensorImpl mask(ScalarType::Bool, {2}, const_cast<uint8_t*>(bytes.values.data()));
  Array<int8_t> out{0, 0};
  masked_fill_scalar_out(ctx, self.tensor, Tensor(&mask), 128, out.tensor);
  EXPECT_EQ(broken_rule(), Rule::Representable);
  masked_fill_scalar_out(ctx, self.tensor, Tensor(&mask), 127, out.tensor);
  EXPECT_EQ(out.values, (std::vector<int8_t>{1, 127}));
}

TEST_F(Arithmetic, AnyByteButZeroIsTrue) {
  for (const SizesType count : {3, 300}) {
    std::vector<uint8_t> twos(static_cast<size_t>(count), 2);
    std::vector<uint8_t> fours(twos.size(), 4);
    std::vector<uint8_t> results(twos.size());
    TensorImpl self(ScalarType::Bool, {count}, twos.data());
    TensorImpl other(ScalarType::Bool, {count}, fours.data());
    TensorImpl impl(ScalarType::Bool, {count}, results.data());
    Tensor out(&impl);
    for (const auto kernel : {logical_and_out, eq_tensor_out, mul_out}) {
      results.assign(results.size(), 0);
      kernel(ctx, Tensor(&self), Tensor(&other), out);
      EXPECT_EQ(results, std::vector<uint8_t>(results.size(), 1));
    }
  }
}

TEST_F(Arithmetic, ALoneHalfMayRoundToInfinity) {
  Array<Half> one({Half{0}}, {});
  scalar_tensor_out(ctx, -1e9, one.tensor);
  EXPECT_EQ(one.values[0].bits, 0xFC00);
  Array<Half> two{Half{0}, Half{0}};
  full_out(ctx, {2}, -1e9, two.tensor);
  EXPECT_EQ(broken_rule(), Rule::Representable);
}

TEST_F(Arithmetic, ADtypeWithNoLoopsIsRefusedAsUnsupported) {
  Array<Float8_e5m2> eights{{1}};
  Array<Float8_e5m2> eight_out{{0}};
  add_out(ctx, eights.tensor, eights.tensor, 1, eight_out.tensor);
  EXPECT_EQ(broken_rule(), Rule::Supported);
  softmax_out(ctx, eights.tensor, 0, false, eight_out.tensor);
  EXPECT_EQ(broken_rule(), Rule::Supported);
  const Array<int64_t> index{0};
  index_put_(ctx, eight_out.tensor, {std::optional(index.tensor)}, eights.tensor, true);
  EXPECT_EQ(broken_rule(), Rule::Supported);

  const Array<std::complex<float>> complex{{3, 4}};
  Array<std::complex<float>> complex_out{{0, 0}};
  abs_out(ctx, complex.tensor, complex_out.tensor);
  EXPECT_EQ(broken_rule(), Rule::Supported);
  sum_dim_out(ctx, complex.tensor, {0}, true, std::nullopt, complex_out.tensor);
  EXPECT_EQ(broken_rule(), Rule::Supported);
  // NOLINTNEXTLINE(*EnumCastOutOfRange): PyTorch's code for a quantized dtype.
  sum_dim_out(ctx, complex.tensor, {0}, true, static_cast<ScalarType>(12), complex_out.tensor);
  EXPECT_EQ(broken_rule(), Rule::Supported);
}

// One running sum in float32 would be 1% off, which the suite's bound allows.
TEST_F(Arithmetic, ALongSumStaysAccurateAlongMemoryAndAcrossIt) {
  constexpr SizesType kTerms = 1 << 20;
  constexpr SizesType kRows = 8;
  const std::vector tenths(size_t{kTerms} * kRows, 0.1F);
  for (const int64_t dim : {0, 1}) {
    const Array<float> self(tenths, {dim == 0 ? kTerms : kRows, dim == 0 ? kRows : kTerms});
    Array<float> out(std::vector<float>(kRows), {kRows});
    mean_dim_out(ctx, self.tensor, {dim}, false, std::nullopt, out.tensor);
    for (const float mean : out.values) EXPECT_NEAR(mean, 0.1, 1e-5);
  }
}

// Each row is a wave about a mean of so many deviations. The squares of the last one overflow.
TEST_F(Arithmetic, ALayerNormLosesNoDigitsToTheMean) {
  constexpr SizesType kLength = 50;
  const std::pair<double, double> means_and_scales[] = {{0, 1}, {0.4, 1}, {0.6, 1},
                                                        {8, 1}, {100, 1}, {1000, 0x1p54}};
  for (const auto& [centre, scale] : means_and_scales) {
    std::vector<float> values(kLength);
    for (int at = 0; float& value : values)
      value = static_cast<float>((centre + std::numbers::sqrt2 * std::sin(at++)) * scale);
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / kLength;
    double squares = 0;
    for (const float value : values) squares += (value - mean) * (value - mean);
    EXPECT_NEAR(rstd_of(values) * std::sqrt(squares / kLength), 1, 1e-6) << centre;
  }
}

TEST_F(Arithmetic, ALayerNormWhoseSumOverflowsIsTheSameAtEveryLength) {
  for (const size_t length : {3U, 32U, 35U, 67U})
    EXPECT_EQ(rstd_of(std::vector(length, 3e38F)), 0) << length;
}

TEST_F(Arithmetic, OfSeveralValuesPutInOnePlaceTheLastStays) {
  Array<float> self{0, 0};
  const Array<int64_t> index(std::vector<int64_t>(1000, -1), {1000});
  Array<float> values(std::vector<float>(1000), {1000});
  std::iota(values.values.begin(), values.values.end(), 0.0F);
  index_put_(ctx, self.tensor, {std::optional(index.tensor)}, values.tensor, false);
  EXPECT_EQ(self.values, (std::vector<float>{0, 999}));
}

TEST_F(Arithmetic, TheOwnerOfTheDataDecidesWhetherAnOutMayPassItsCapacity) {
  float data[4] = {};
  int64_t room = 4;
  TensorImpl impl(ScalarType::Float, {1}, data, std::nullopt, TensorShapeDynamism::DYNAMIC_BOUND);
  impl.set_owner(&room, [](void* owner, IntArrayRef sizes) {
    return sizes[0] <= *static_cast<int64_t*>(owner);
  });
  Tensor out(&impl);
  arange_out(ctx, 5, out);
  EXPECT_EQ(broken_rule(), Rule::Resizable);
  arange_out(ctx, 4, out);
  EXPECT_TRUE(ArrayRef<float>(data).equals({0, 1, 2, 3}));
}

}  // namespace
}  // namespace stridewise

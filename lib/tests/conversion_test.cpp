// Conversions between dtypes at their edges, through the operators that convert.
#include <gtest/gtest.h>
#include <stridewise/stridewise.h>

#include <bit>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "convert/lines.h"
#include "convert/narrow_float.h"
#include "copy/copy.h"

namespace stridewise {
namespace {

using Bytes = std::vector<uint8_t>;
using Codes = std::vector<uint16_t>;
constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

// `To` and `From` are any C++ types of the dtypes' widths.
template <typename To, typename From>
std::vector<To> converted(std::vector<From> numbers, ScalarType from = kScalarTypeOf<From>,
                          ScalarType to = kScalarTypeOf<To>) {
  std::vector<To> results(numbers.size());
  const ManagedTensor self(numbers.data(), {static_cast<SizesType>(numbers.size())}, from);
  const ManagedTensor result(results.data(), {static_cast<SizesType>(numbers.size())}, to);
  Tensor out = result.get_tensor();
  KernelRuntimeContext ctx;
  _to_dim_order_copy_out(ctx, self.get_tensor(), false, std::nullopt, out);
  EXPECT_STREQ(ctx.failure_message(), "");
  return results;
}

Bytes to_float8(ScalarType type, const std::vector<float>& numbers) {
  return converted<uint8_t>(numbers, ScalarType::Float, type);
}

// Why a tensor of `type` cannot be padded with `value`; empty if it can.
std::string pad_refusal(ScalarType type, Scalar value) {
  double room[2];
  const ManagedTensor self(nullptr, {0}, type);
  const ManagedTensor result(room, {1}, type);
  Tensor out = result.get_tensor();
  KernelRuntimeContext ctx;
  constant_pad_nd_out(ctx, self.get_tensor(), {1, 0}, value, out);
  return ctx.failure_message();
}

std::string cat_refusal(ScalarType left, ScalarType right, ScalarType result) {
  const ManagedTensor tensors[] = {
      {nullptr, {0}, left}, {nullptr, {0}, right}, {nullptr, {0}, result}};
  Tensor out = tensors[2].get_tensor();
  KernelRuntimeContext ctx;
  cat_out(ctx, {tensors[0].get_tensor(), tensors[1].get_tensor()}, 0, out);
  return ctx.failure_message();
}

TEST(Conversion, IntegersWrap) {
  EXPECT_EQ((converted<uint8_t, int16_t>({-1, 256, 300})), (Bytes{255, 0, 44}));
  EXPECT_EQ((converted<uint64_t, int8_t>({-1})), std::vector<uint64_t>{UINT64_MAX});
}

TEST(Conversion, FloatsTruncateAndStopAtAnIntegersLimits) {
  EXPECT_EQ((converted<int32_t, float>({-1.9F, 2.9F, 0x1p31F, -kInfinity, kNan})),
            (std::vector<int32_t>{-1, 2, INT32_MAX, INT32_MIN, 0}));
  EXPECT_EQ((converted<uint64_t, double>({-1, 0x1p63, 0x1p64})),
            (std::vector<uint64_t>{0, uint64_t{1} << 63, UINT64_MAX}));
}

TEST(Conversion, HalfRoundsToEvenAndOverflowsToInfinity) {
  EXPECT_EQ(
      (converted<uint16_t, float>({2049, 2051, 65519, 65520, 0x1p-25F, 0x1.8p-24F, -0.0F, kNan},
                                  ScalarType::Float, ScalarType::Half)),
      (Codes{0x6800, 0x6802, 0x7BFF, 0x7C00, 0, 2, 0x8000, 0x7E00}));
}

#if STRIDEWISE_SIMD
// Tries every code, and the floats at and beside the ties between codes.
template <typename Narrow>
void check_vector_loops(const internal::VectorConverters& loops) {
  const auto convert = [&]<typename To, typename From>(const std::vector<From>& numbers, To) {
    std::vector<To> results(numbers.size());
    loops.find(kScalarTypeOf<To>, kScalarTypeOf<From>)(
        reinterpret_cast<std::byte*>(results.data()),
        reinterpret_cast<const std::byte*>(numbers.data()), numbers.size());
    return results;
  };
  const auto same = [](float left, float right) {
    return std::isnan(left) ? std::isnan(right)
                            : std::bit_cast<uint32_t>(left) == std::bit_cast<uint32_t>(right);
  };
  std::vector<Narrow> codes;
  std::vector<float> numbers{kNan};
  for (uint32_t code = 0; code <= UINT16_MAX; ++code) {
    codes.push_back({static_cast<uint16_t>(code)});
    for (const uint32_t low : {0U, 1U, 0xFFFU, 0x1000U, 0x1001U, 0x3000U, 0x8000U, 0xFFFFU})
      numbers.push_back(std::bit_cast<float>(code << 16 | low));
  }
  const std::vector<float> widened = convert(codes, float{});
  for (size_t i = 0; i < codes.size(); ++i)
    ASSERT_TRUE(same(widened[i], internal::widen(codes[i]))) << i;
  const std::vector<Narrow> rounded = convert(numbers, Narrow{});
  for (size_t i = 0; i < numbers.size(); ++i) {
    const auto expected = internal::round_to<Narrow>(numbers[i]);
    ASSERT_TRUE(same(internal::widen(rounded[i]), internal::widen(expected))) << numbers[i];
  }
}

TEST(Conversion, VectorLoopsAgreeWithThePlainOnes) {
  for (size_t i = 0; const internal::Backend* backend = internal::supported_backend(i); ++i) {
    if (backend->converters == nullptr) continue;
    SCOPED_TRACE(backend->name);
    check_vector_loops<Half>(*backend->converters);
    check_vector_loops<BFloat16>(*backend->converters);
  }
}
#endif

TEST(Conversion, DoubleReachesANarrowFloatThroughFloat) {
  EXPECT_EQ((converted<uint16_t, double>({1 + 0x1p-8 + 0x1p-40}, ScalarType::Double,
                                         ScalarType::BFloat16)),
            Codes{0x3F80});
}

TEST(Conversion, EachFloat8OverflowsInItsOwnWay) {
  EXPECT_EQ(to_float8(ScalarType::Float8_e5m2, {61439, 61440, -0.0F}), (Bytes{0x7B, 0x7C, 0x80}));
  EXPECT_EQ(to_float8(ScalarType::Float8_e4m3fn, {465, -kInfinity, kNan}),
            (Bytes{0x7E, 0xFE, 0x7F}));
  EXPECT_EQ(to_float8(ScalarType::Float8_e5m2fnuz, {61439, 61440, -0.0F}), (Bytes{0x7F, 0x80, 0}));
  EXPECT_EQ(to_float8(ScalarType::Float8_e4m3fnuz, {247, 248, -1e-30F}), (Bytes{0x7F, 0x80, 0}));
}

TEST(Conversion, EveryHalfThatIsANumberSurvivesATripThroughDouble) {
  Codes codes;
  for (uint32_t code = 0; code <= UINT16_MAX; ++code) {
    if ((code & 0x7FFF) <= 0x7C00) codes.push_back(static_cast<uint16_t>(code));
  }
  const std::vector<double> wide = converted<double>(codes, ScalarType::Half);
  EXPECT_EQ(wide[1], 0x1p-24);
  EXPECT_EQ(wide[0x7BFF], 65504);
  EXPECT_EQ(converted<uint16_t>(wide, ScalarType::Double, ScalarType::Half), codes);
}

TEST(Conversion, TheSameDtypeKeepsANanPayload) {
  EXPECT_EQ((converted<uint16_t, uint16_t>({0xFC01}, ScalarType::Half, ScalarType::Half)),
            Codes{0xFC01});
}

TEST(Conversion, ComplexNumbersLoseOrGainAnImaginaryPart) {
  EXPECT_EQ((converted<int32_t, ComplexFloat>({{3, 4}})), std::vector<int32_t>{3});
  EXPECT_EQ((converted<ComplexFloat, int8_t>({-2})), (std::vector<ComplexFloat>{{-2, 0}}));
  EXPECT_EQ((converted<uint32_t, ComplexFloat>({{1, -2}}, ScalarType::ComplexFloat,
                                               ScalarType::ComplexHalf)),
            std::vector<uint32_t>{0xC0003C00});
}

TEST(Conversion, BoolMeansNotZero) {
  EXPECT_EQ((converted<uint8_t, float>({-0.0F, 0.5F, kNan}, ScalarType::Float, ScalarType::Bool)),
            (Bytes{0, 1, 1}));
  EXPECT_EQ((converted<uint8_t, int32_t>({256, 0}, ScalarType::Int, ScalarType::Bool)),
            (Bytes{1, 0}));
  EXPECT_EQ((converted<uint8_t, ComplexFloat>({{0, 1}, {0, 0}}, ScalarType::ComplexFloat,
                                              ScalarType::Bool)),
            (Bytes{1, 0}));
  EXPECT_EQ((converted<uint8_t, uint8_t>({2, 0}, ScalarType::Bool, ScalarType::Byte)),
            (Bytes{1, 0}));
}

TEST(Conversion, CatRefusesWhatPyTorchCannotPromoteOrCast) {
  EXPECT_EQ(cat_refusal(ScalarType::Byte, ScalarType::Char, ScalarType::Byte), "");
  EXPECT_EQ(cat_refusal(ScalarType::UInt16, ScalarType::Float, ScalarType::Float8_e5m2), "");
  EXPECT_EQ(cat_refusal(ScalarType::UInt16, ScalarType::Int, ScalarType::Long),
            "tensors[1] has dtype Int, which cannot be promoted with UInt16");
  EXPECT_EQ(cat_refusal(ScalarType::Half, ScalarType::BFloat16, ScalarType::Long),
            "out has dtype Long, to which the result's dtype Float cannot be cast");
}

TEST(Conversion, AFillValueMustBeWithinTheRangeOfTheDtype) {
  EXPECT_EQ(pad_refusal(ScalarType::Byte, -255), "");
  EXPECT_EQ(pad_refusal(ScalarType::Char, 127.5), "");
  EXPECT_EQ(pad_refusal(ScalarType::UInt64, UINT64_MAX), "");
  EXPECT_EQ(pad_refusal(ScalarType::Half, -kInfinity), "");
  EXPECT_EQ(pad_refusal(ScalarType::Byte, 256), "value = 256 must be within the range of Byte");
  EXPECT_EQ(pad_refusal(ScalarType::Byte, -0.5), "value = -5e-1 must be within the range of Byte");
  EXPECT_EQ(pad_refusal(ScalarType::Long, kNan), "value = nan must be within the range of Long");
  EXPECT_EQ(pad_refusal(ScalarType::Half, 65504.5),
            "value = 6.55045e4 must be within the range of Half");
  EXPECT_EQ(pad_refusal(ScalarType::Float8_e4m3fn, kInfinity),
            "value = inf must be within the range of Float8_e4m3fn");
}

}  // namespace
}  // namespace stridewise

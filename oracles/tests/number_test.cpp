// Conversions between dtypes, on the values where they are easy to get wrong.
#include "oracles/case/number.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>

namespace stridewise::suite {
namespace {

using ElementBytes = std::array<std::byte, 16>;

ElementBytes element_of(uint64_t low_bits) {
  return std::bit_cast<ElementBytes>(std::array<uint64_t, 2>{low_bits, 0});
}

std::optional<uint64_t> encoded(const Number& number, Dtype dtype) {
  ElementBytes bytes{};
  if (!encode(number, dtype, bytes.data())) return std::nullopt;
  return std::bit_cast<std::array<uint64_t, 2>>(bytes)[0];
}

std::optional<uint64_t> encoded(double real, Dtype dtype) {
  return encoded(Number::from_real(real), dtype);
}

bool converts_to(double real, Dtype dtype, uint64_t bits) {
  return is_conversion_of(Number::from_real(real), dtype, element_of(bits).data());
}

TEST(Number, EveryValueOfANarrowDtypeSurvivesDecodingAndEncoding) {
  for (const DtypeFacts& entry : kDtypes) {
    if (entry.bytes > 2 || entry.dtype == Dtype::Bool) continue;
    for (uint64_t bits = 0; bits < uint64_t{1} << (8 * entry.bytes); ++bits) {
      const Number number = decode(entry.dtype, element_of(bits).data());
      if (std::isnan(number.real)) continue;
      ASSERT_EQ(encoded(number, entry.dtype), bits) << entry.name;
    }
  }
}

TEST(Number, TiesRoundToEvenAndADoubleRoundsByWayOfFloat) {
  EXPECT_EQ(encoded(2049, Dtype::Float16), encoded(2048, Dtype::Float16));
  EXPECT_EQ(encoded(2051, Dtype::Float16), encoded(2052, Dtype::Float16));
  EXPECT_EQ(encoded(2049 + 1e-9, Dtype::Float16), encoded(2048, Dtype::Float16));
  EXPECT_EQ(encoded(0x1p-25, Dtype::Float16), 0);
  EXPECT_EQ(encoded(0x1.8p-25, Dtype::Float16), 1);
}

TEST(Number, EachSmallFloatOverflowsInItsOwnWay) {
  EXPECT_EQ(encoded(65520, Dtype::Float16), 0x7c00);
  EXPECT_EQ(encoded(-1e9, Dtype::Float8E5M2), 0xfc);
  EXPECT_EQ(encoded(-1e9, Dtype::Float8E4M3FN), 0xfe);
  EXPECT_EQ(encoded(-1e9, Dtype::Float8E4M3FNUZ), 0x80);
  EXPECT_EQ(encoded(-0.0, Dtype::Float8E5M2FNUZ), 0);
  EXPECT_EQ(largest_finite(Dtype::Float8E4M3FN), 448);
  EXPECT_EQ(largest_finite(Dtype::Complex32), 65504);
}

TEST(Number, IntegersWrapAndFloatsTruncateUnlessOutOfRange) {
  EXPECT_EQ(encoded(Number::from_integer(-1), Dtype::UInt16), 0xffff);
  EXPECT_EQ(encoded(Number::from_integer(300), Dtype::Int8), 44);
  EXPECT_EQ(encoded(-128.9, Dtype::Int8), 0x80);
  EXPECT_EQ(encoded(128, Dtype::Int8), std::nullopt);
  EXPECT_EQ(encoded(0x1p63, Dtype::Int64), std::nullopt);
  EXPECT_EQ(encoded(NAN, Dtype::Int32), std::nullopt);
}

TEST(Number, OnlyABoolHeedsTheImaginaryPartThatItDrops) {
  EXPECT_EQ(encoded(Number::from_real(0, 2), Dtype::Bool), 1);
  EXPECT_EQ(encoded(Number::from_real(3, 2), Dtype::Int32), 3);
}

TEST(Number, AConversionIsExactButForNansAndUndefinedResults) {
  EXPECT_TRUE(converts_to(NAN, Dtype::Float16, 0xfe01));
  EXPECT_TRUE(converts_to(1e20, Dtype::Int32, 12345));
  EXPECT_TRUE(converts_to(465, Dtype::Float8E4M3FN, 0x7f));
  EXPECT_FALSE(converts_to(464, Dtype::Float8E4M3FN, 0x7f));
  EXPECT_FALSE(converts_to(-0.0, Dtype::Float32, 0));
  EXPECT_FALSE(converts_to(1, Dtype::Int32, std::bit_cast<uint32_t>(1.0F)));
  EXPECT_FALSE(converts_to(1, Dtype::Bool, 2));
}

}  // namespace
}  // namespace stridewise::suite

// The floating-point formats of 8 and 16 bits, to and from float.
//
// Both directions work out every candidate and then pick one, so that loops over them vectorise.
#pragma once

#include <stridewise/scalar_type.h>

#include <bit>
#include <cstdint>

namespace stridewise::internal {

/// Codes are bit patterns without the sign.
struct FloatFormat {
  int mantissa_bits;
  int bias;
  int32_t largest_code;
  /// What a number becomes that rounds to more than the largest.
  int32_t overflow_code;
  int32_t nan_code;
  bool has_infinity;
  /// If not, the sign bit alone is the only NaN.
  bool has_negative_zero;
};

/// `type` is Half, BFloat16 or one of the Float8 types.
constexpr FloatFormat float_format(ScalarType type) {
  switch (type) {
    case ScalarType::Half:
      return {10, 15, 0x7BFF, 0x7C00, 0x7E00, true, true};
    case ScalarType::BFloat16:
      return {7, 127, 0x7F7F, 0x7F80, 0x7FC0, true, true};
    case ScalarType::Float8_e5m2:
      return {2, 15, 0x7B, 0x7C, 0x7F, true, true};
    case ScalarType::Float8_e4m3fn:
      return {3, 7, 0x7E, 0x7E, 0x7F, false, true};
    case ScalarType::Float8_e5m2fnuz:
      return {2, 16, 0x7F, 0x80, 0x80, false, false};
    default:
      return {3, 8, 0x7F, 0x80, 0x80, false, false};
  }
}

template <typename T>
concept NarrowFloat = requires(T number) { number.bits; };

inline constexpr int kFloatMantissaBits = 23;
inline constexpr int kFloatBias = 127;
inline constexpr int32_t kFloatInfinity = 0x7F800000;
inline constexpr int32_t kFloatNan = 0x7FC00000;

/// For an `exponent` that a normal float can have.
constexpr float power_of_two(int exponent) {
  return std::bit_cast<float>((exponent + kFloatBias) << kFloatMantissaBits);
}

/// Exact: a float holds every number of these formats.
template <NarrowFloat Narrow>
constexpr float widen(Narrow number) {
  constexpr FloatFormat kFormat = float_format(Narrow::kScalarType);
  constexpr int32_t kSign = 1 << (8 * sizeof(Narrow) - 1);
  const int32_t bits = number.bits;
  const int32_t code = bits & (kSign - 1);
  int32_t wide = code << (kFloatMantissaBits - kFormat.mantissa_bits);

  // With float's own exponent, the shift is all there is to do.
  if constexpr (kFormat.bias != kFloatBias) {
    constexpr float kSmallest = power_of_two(1 - kFormat.bias - kFormat.mantissa_bits);
    const auto subnormal = std::bit_cast<int32_t>(static_cast<float>(code) * kSmallest);
    const int32_t normal = wide + ((kFloatBias - kFormat.bias) << kFloatMantissaBits);
    const int32_t special = kFormat.has_infinity ? wide | kFloatInfinity : kFloatNan;
    const bool is_special = kFormat.has_negative_zero ? code > kFormat.largest_code : bits == kSign;
    wide = code < 1 << kFormat.mantissa_bits ? subnormal : normal;
    wide = is_special ? special : wide;
  }
  return std::bit_cast<float>(wide | (bits >= kSign ? INT32_MIN : 0));
}

/// The nearest number of the format; of two as near, the one with an even code.
template <NarrowFloat Narrow>
constexpr Narrow round_to(float number) {
  constexpr FloatFormat kFormat = float_format(Narrow::kScalarType);
  constexpr int32_t kSign = 1 << (8 * sizeof(Narrow) - 1);
  constexpr int kDropped = kFloatMantissaBits - kFormat.mantissa_bits;
  constexpr int32_t kRebias = (kFloatBias - kFormat.bias) << kFloatMantissaBits;
  const auto bits = std::bit_cast<int32_t>(number);
  const bool is_nan = (bits & INT32_MAX) > kFloatInfinity;
  const int32_t magnitude = is_nan ? 0 : bits & INT32_MAX;

  const int32_t odd = magnitude >> kDropped & 1;
  int32_t code = (magnitude - kRebias + (1 << (kDropped - 1)) - 1 + odd) >> kDropped;
  if constexpr (kFormat.bias != kFloatBias) {
    // The last place of this sum is the format's smallest number, so the addition rounds.
    constexpr float kAnchor = power_of_two(1 - kFormat.bias + kDropped);
    const int32_t subnormal = std::bit_cast<int32_t>(std::bit_cast<float>(magnitude) + kAnchor) -
                              std::bit_cast<int32_t>(kAnchor);
    code = magnitude < kRebias + (1 << kFloatMantissaBits) ? subnormal : code;
    code = code > kFormat.largest_code ? kFormat.overflow_code : code;
  }
  code = is_nan ? kFormat.nan_code : code;
  const bool negative = bits < 0 && (kFormat.has_negative_zero || code != 0);
  return {static_cast<decltype(Narrow::bits)>(code | (negative ? kSign : 0))};
}

}  // namespace stridewise::internal

#include "convert/fill_value.h"

#include <limits>

#include "convert/narrow_float.h"
#include "convert/promotion.h"

namespace stridewise::internal {
namespace {

bool has_sign(ScalarType type) {
  using enum ScalarType;
  return type == Char || type == Short || type == Int || type == Long;
}

int digits_of(ScalarType type) {
  return static_cast<int>(8 * element_size(type)) - (has_sign(type) ? 1 : 0);
}

bool can_fill_integer(ScalarType type, const Scalar& value) {
  using enum ScalarType;
  const bool is_signed = has_sign(type);
  const int digits = digits_of(type);
  if (value.type() == Double) {
    const auto number = value_as<double>(value);
    const double past_highest = power_of_two(digits);
    return number >= (is_signed ? -past_highest : 0) && number < past_highest;
  }

  const uint64_t highest = UINT64_MAX >> (64 - digits);
  const auto number = value_as<int64_t>(value);
  if (number >= 0 || value.type() == UInt64) return static_cast<uint64_t>(number) <= highest;
  // A negative integer may wrap into an unsigned dtype, as far as the highest value's negative.
  const uint64_t magnitude = static_cast<uint64_t>(-(number + 1)) + 1;
  return magnitude <= (is_signed ? highest + 1 : highest);
}

bool can_fill_narrow_float(ScalarType type, double magnitude) {
  const FloatFormat format = float_format(type);
  if (magnitude == std::numeric_limits<double>::infinity()) return format.has_infinity;
  const int32_t unit = 1 << format.mantissa_bits;
  const double significand = 1 + static_cast<double>(format.largest_code % unit) / unit;
  return magnitude <= significand * power_of_two(format.largest_code / unit - format.bias);
}

}  // namespace

IntegerRange integer_range(ScalarType type) {
  const uint64_t highest = UINT64_MAX >> (64 - digits_of(type));
  return {has_sign(type) ? -static_cast<int64_t>(highest) - 1 : 0, highest};
}

bool is_within_range(ScalarType type, const Scalar& value) {
  const auto number = value_as<double>(value);
  return can_fill_integer(type, value) && (number >= 0 || has_sign(type)) &&
         number == __builtin_trunc(number);
}

bool can_fill(ScalarType type, const Scalar& value) {
  if (type == ScalarType::Bool || part_type(type) == ScalarType::Double) return true;
  if (category(type) == Category::Integer) return can_fill_integer(type, value);

  const double magnitude = __builtin_fabs(value_as<double>(value));
  if (__builtin_isnan(magnitude)) return true;
  // PyTorch holds ComplexHalf to the range of float too, and lets it round to infinity.
  if (type == ScalarType::Float || category(type) == Category::Complex) {
    return magnitude <= std::numeric_limits<float>::max() || __builtin_isinf(magnitude);
  }
  return can_fill_narrow_float(type, magnitude);
}

}  // namespace stridewise::internal

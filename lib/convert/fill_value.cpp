#include "convert/fill_value.h"

#include <limits>

#include "convert/convert.h"
#include "convert/narrow_float.h"
#include "convert/promotion.h"

namespace stridewise::internal {
namespace {

template <typename T>
T value_as(const Scalar& value) {
  T result{};
  convert_one(&result, kScalarTypeOf<T>, value.data(), value.type());
  return result;
}

bool can_fill_integer(ScalarType type, const Scalar& value) {
  using enum ScalarType;
  const bool is_signed = type == Char || type == Short || type == Int || type == Long;
  const int digits = static_cast<int>(8 * element_size(type)) - (is_signed ? 1 : 0);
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

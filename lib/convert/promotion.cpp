#include "convert/promotion.h"

namespace stridewise::internal {
namespace {

bool is_float8(ScalarType type) {
  return category(type) == Category::Floating && element_size(type) == 1;
}

bool is_wide_unsigned(ScalarType type) {
  return type == ScalarType::UInt16 || type == ScalarType::UInt32 || type == ScalarType::UInt64;
}

// Of one category. Two of one width each lack values of the other, and meet in `both`.
ScalarType wider(ScalarType left, ScalarType right, ScalarType both) {
  if (left == right) return left;
  if (element_size(left) == element_size(right)) return both;
  return element_size(left) > element_size(right) ? left : right;
}

ScalarType complex_of(ScalarType part) {
  if (part == ScalarType::Half) return ScalarType::ComplexHalf;
  return part == ScalarType::Float ? ScalarType::ComplexFloat : ScalarType::ComplexDouble;
}

}  // namespace

Category category(ScalarType type) {
  using enum ScalarType;
  switch (type) {
    case Bool:
      return Category::Boolean;
    case Byte:
    case Char:
    case Short:
    case Int:
    case Long:
    case UInt16:
    case UInt32:
    case UInt64:
      return Category::Integer;
    case ComplexHalf:
    case ComplexFloat:
    case ComplexDouble:
      return Category::Complex;
    default:
      return Category::Floating;
  }
}

ScalarType part_type(ScalarType type) {
  if (type == ScalarType::ComplexHalf) return ScalarType::Half;
  if (type == ScalarType::ComplexFloat) return ScalarType::Float;
  return type == ScalarType::ComplexDouble ? ScalarType::Double : type;
}

std::optional<ScalarType> promote_types(ScalarType left, ScalarType right) {
  if (left == right) return left;
  if (is_float8(left) || is_float8(right)) return std::nullopt;
  const bool rising = category(left) < category(right);
  const ScalarType low = rising ? left : right;
  const ScalarType high = rising ? right : left;
  if ((is_wide_unsigned(low) || is_wide_unsigned(high)) && category(high) != Category::Floating) {
    return std::nullopt;
  }

  if (category(low) >= Category::Floating) {
    const ScalarType part = wider(part_type(low), part_type(high), ScalarType::Float);
    return category(high) == Category::Complex ? complex_of(part) : part;
  }
  return category(low) == category(high) ? wider(low, high, ScalarType::Short) : high;
}

}  // namespace stridewise::internal

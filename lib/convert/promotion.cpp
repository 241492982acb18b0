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

std::optional<ScalarType> outrank(ScalarType earlier, ScalarType later) {
  if (category(later) <= category(earlier)) return earlier;
  if (category(later) != Category::Complex) return promote_types(earlier, later);
  if (category(earlier) != Category::Floating) return later;
  // The parts keep their width, and there is no dtype here for a pair of BFloat16s.
  if (earlier == ScalarType::BFloat16 || is_float8(earlier)) return std::nullopt;
  return complex_of(earlier);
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

void Promotion::add(Sort sort, ScalarType type) {
  by_sort_[sort] = promote_types(by_sort_[sort].value_or(type), type);
  has_failed_ |= !by_sort_[sort];
}

std::optional<ScalarType> Promotion::result() const {
  if (has_failed_) return std::nullopt;
  std::optional<ScalarType> common;
  for (const auto& earlier : {by_sort_[Number], by_sort_[RankZero], by_sort_[Dimensioned]}) {
    if (!earlier) continue;
    common = outrank(*earlier, common.value_or(*earlier));
    if (!common) break;
  }
  return common;
}

bool has_arithmetic(ScalarType type) { return !is_float8(type) && type != ScalarType::ComplexHalf; }

}  // namespace stridewise::internal

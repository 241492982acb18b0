// The Scalars that may fill a tensor.
#pragma once

#include <cmath>

#include "oracles/case/argument.h"
#include "oracles/case/number.h"

namespace stridewise::suite::specs {

inline Number number_of(const Argument& scalar) {
  if (scalar.kind == Argument::Kind::Real) return Number::from_real(scalar.real);
  return Number::from_integer(scalar.integer);
}

// Whether PyTorch lets `value` fill a tensor of this dtype. A negative integer wraps to unsigned.
inline bool fits(const Number& value, Dtype dtype) {
  if (dtype == Dtype::Bool) return true;
  const double real = value.is_integer ? static_cast<double>(wrapped(value.integer)) : value.real;
  if (!is_integer(dtype)) {
    if (std::isinf(real)) return has_infinity(dtype);
    return std::isnan(real) || std::fabs(real) <= largest_finite(dtype);
  }
  if (value.is_integer) {
    return value.integer <= highest(dtype) &&
           value.integer >= std::min(lowest(dtype), -highest(dtype));
  }
  const double past_highest =
      2 * static_cast<double>(static_cast<uint64_t>(highest(dtype) / 2 + 1));
  return real >= static_cast<double>(wrapped(lowest(dtype))) && real < past_highest;
}

// Whether PyTorch, by the path that it happens to take, may let a value that does not fit pass.
inline bool may_go_unchecked(const Number& value, Dtype dtype, Wide elements) {
  if (dtype == Dtype::Complex32) return fits(value, Dtype::Complex64);
  return elements == 1 && category(dtype) == Category::Float && element_bytes(dtype) < 4;
}

}  // namespace stridewise::suite::specs

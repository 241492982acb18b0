// Which numbers PyTorch lets a tensor be filled with.
#pragma once

#include <stridewise/scalar.h>
#include <stridewise/scalar_type.h>

#include "convert/convert.h"

namespace stridewise::internal {

/// The number, converted.
template <typename T>
T value_as(const Scalar& value) {
  T result{};
  convert_one(&result, kScalarTypeOf<T>, value.data(), value.type());
  return result;
}

struct IntegerRange {
  Scalar least;
  Scalar most;
};

/// Of an integer dtype.
IntegerRange integer_range(ScalarType type);

/// Whether an integer dtype holds `value` exactly.
bool is_within_range(ScalarType type, const Scalar& value);

/// Whether `value` is within the range of `type`, so that converting it at most rounds or wraps
/// as PyTorch allows. docs/conversions.md lists the ranges.
bool can_fill(ScalarType type, const Scalar& value);

}  // namespace stridewise::internal

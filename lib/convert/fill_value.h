// Which numbers PyTorch lets a tensor be filled with.
#pragma once

#include <stridewise/scalar.h>
#include <stridewise/scalar_type.h>

namespace stridewise::internal {

/// Whether `value` is within the range of `type`, so that converting it at most rounds or wraps
/// as PyTorch allows. docs/conversions.md lists the ranges.
bool can_fill(ScalarType type, const Scalar& value);

}  // namespace stridewise::internal

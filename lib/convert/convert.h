// Copies between views of different dtypes.
#pragma once

#include <stridewise/context.h>
#include <stridewise/scalar.h>
#include <stridewise/scalar_type.h>

#include "copy/view.h"

namespace stridewise::internal {

/// As `copy`, converting each element by the rules in docs/conversions.md. Equal dtypes go to the
/// copy engine, and keep every bit.
void convert(const KernelRuntimeContext& ctx, const View& to, ScalarType to_type, const View& from,
             ScalarType from_type);

/// Sets every element of a checked tensor to `value`, converted.
void fill_with(const KernelRuntimeContext& ctx, const Tensor& tensor, const Scalar& value);

/// Converts the one element at `from`. Either may lie at any address.
void convert_one(void* to, ScalarType to_type, const void* from, ScalarType from_type);

}  // namespace stridewise::internal

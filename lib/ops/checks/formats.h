// Prepares an out whose layout the caller names, by a memory format or after an input.
#pragma once

#include <stridewise/memory_format.h>

#include "ops/checks/outs.h"

namespace stridewise::internal {

/// As `prepare_out`. A format other than none and `Preserve` must suit the rank of `sizes`, and is
/// the layout that `out` must have.
bool prepare_out_in_format(KernelRuntimeContext& ctx, const Tensor& out, IntArrayRef sizes,
                           ScalarType dtype, TensorList inputs, std::optional<MemoryFormat> format);

/// As `prepare_out` for the sizes of the checked `self`. `out` must be laid out as `dim_order`, or
/// as `self` if there is none.
bool prepare_out_like(KernelRuntimeContext& ctx, const Tensor& out, const Tensor& self,
                      ScalarType dtype, OptionalIntArrayRef dim_order);

}  // namespace stridewise::internal

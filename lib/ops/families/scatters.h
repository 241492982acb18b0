// What the operators share that replace a slice of their input.
#pragma once

#include "ops/checks/positions.h"

namespace stridewise::internal {

/// Checks that `src` has `src_sizes`, prepares `out`, and makes it the checked `self` with `src` in
/// place of a slice of `dim`. `src` may lack that dimension if the slice has one position.
Tensor& scatter_slice(KernelRuntimeContext& ctx, const Tensor& self, size_t dim, const Slice& slice,
                      const Tensor& src, IntArrayRef src_sizes, Tensor& out);

}  // namespace stridewise::internal

// Copies with the elements shifted round, in boxes of which none wraps.
#pragma once

#include <stridewise/context.h>
#include <stridewise/tensor.h>

namespace stridewise::internal {

// The tensors have equal sizes and dtypes, and are not empty.

/// Shifts along each dimension by its entry of `shifts`, which is from 0 to the size less one.
void rotate_dims(const KernelRuntimeContext& ctx, const Tensor& to, const Tensor& from,
                 IntArrayRef shifts);

/// Shifts in row-major order by `shift`, which is from 0 to the element count less one.
void rotate_flat(const KernelRuntimeContext& ctx, const Tensor& to, const Tensor& from,
                 int64_t shift);

}  // namespace stridewise::internal

// Copies in row-major order between tensors of different sizes, in any layouts and with no buffer.
#pragma once

#include <stridewise/context.h>
#include <stridewise/tensor.h>

namespace stridewise::internal {

/// The tensors have equal dtypes and element counts. It is one copy if either is contiguous, or
/// wherever else their dimensions can be cut into the same sizes.
void copy_reshaped(const KernelRuntimeContext& ctx, const Tensor& to, const Tensor& from);

}  // namespace stridewise::internal

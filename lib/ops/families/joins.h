// What `cat` and `stack` share: inputs of several dtypes, and one out.
#pragma once

#include <stridewise/context.h>
#include <stridewise/tensor.h>

namespace stridewise::internal {

/// There is at least one tensor, and each passes `check_input`.
bool check_joined(KernelRuntimeContext& ctx, TensorList tensors);

/// As `prepare_out`, for an out of any dtype to which the promoted dtype of `tensors` can be cast.
bool prepare_joined_out(KernelRuntimeContext& ctx, const Tensor& out, IntArrayRef sizes,
                        TensorList tensors);

/// Lays `tensors` one after another along `dim` of the prepared `out`. One that lacks a dimension
/// of `out` takes one position there; an empty one takes none.
void join(const KernelRuntimeContext& ctx, const Tensor& out, size_t dim, TensorList tensors);

}  // namespace stridewise::internal

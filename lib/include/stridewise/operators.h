// The kernels.
//
// Each means what PyTorch's operator of that name means, for any dim order on each operand. It
// resizes `out` to the result's sizes, fills it and returns it. Given bad arguments it records
// `InvalidArgument` and a message in `ctx`, and leaves every out as it was. An out must have the
// result's rank, and the bytes of the result must overlap no input and no other out.
#pragma once

#include <stridewise/array_ref.h>
#include <stridewise/context.h>
#include <stridewise/tensor.h>

namespace stridewise {

/// Dimension `i` of `out` is dimension `dims[i]` of `self`. Negative dims count from the end.
Tensor& permute_copy_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef dims,
                         Tensor& out);

/// Tiles `self`, `repeats[i]` times along dimension `i`. Extra repeats add leading dimensions.
Tensor& repeat_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef repeats, Tensor& out);

/// As `repeat_out`, for an `out` that already has the result's sizes.
[[nodiscard]] Error repeat_tensor(const Tensor& self, IntArrayRef repeats, Tensor& out);

/// Resizes `out` to `size` and writes no data. At those sizes `out` must be laid out as `dim_order`
/// says (contiguous if none); where dimensions of size 1 stand makes no difference.
Tensor& _empty_dim_order_out(KernelRuntimeContext& ctx, IntArrayRef size,
                             OptionalIntArrayRef dim_order, Tensor& out);

/// The same, returning the failure that it has no context to record.
[[nodiscard]] Error _empty_dim_order_out(IntArrayRef size, OptionalIntArrayRef dim_order,
                                         Tensor& out);

}  // namespace stridewise

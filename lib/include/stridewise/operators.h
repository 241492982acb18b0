// The kernels that make tensors and move their data.
//
// Each means what PyTorch's operator of that name means, for any dim order on each operand. It
// resizes `out` to the result's sizes, fills it and returns it. Given bad arguments it records
// `InvalidArgument` and the reason in `ctx`, and leaves every out as it was. An out must have the
// result's rank, and the bytes of the result must overlap no input and no other out. It must
// have the dtype of `self`, unless a kernel says otherwise; docs/conversions.md has the rules for
// those that convert. A negative dim counts from the end. `non_blocking`, `implicit` and
// `sparse_grad` make no difference.
#pragma once

#include <stridewise/array_ref.h>
#include <stridewise/context.h>
#include <stridewise/memory_format.h>
#include <stridewise/scalar.h>
#include <stridewise/tensor.h>

#include <cstdint>
#include <optional>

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

// Make and convert.

/// Resizes `out`, of any dtype, to `size` and writes no data. `out` must be laid out as
/// `memory_format`, if there is one; `Preserve` is refused.
Tensor& empty_out(KernelRuntimeContext& ctx, IntArrayRef size,
                  std::optional<MemoryFormat> memory_format, Tensor& out);

/// Copies `self`. `out` must be laid out as `memory_format`, unless that is none or `Preserve`.
Tensor& clone_out(KernelRuntimeContext& ctx, const Tensor& self,
                  std::optional<MemoryFormat> memory_format, Tensor& out);

/// `src`, broadcast to the sizes of `self` and converted to its dtype.
Tensor& copy_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& src,
                 bool non_blocking, Tensor& out);

/// As `copy_out`, but writes to `self` and returns it. `src` must not overlap `self`, unless it has
/// the same data, dtype, sizes and dim order: then there is nothing to do.
Tensor& copy_(KernelRuntimeContext& ctx, Tensor& self, const Tensor& src, bool non_blocking);

/// Converts `self` to the dtype of `out`, which must be laid out as `dim_order` (as `self` if
/// none).
Tensor& _to_dim_order_copy_out(KernelRuntimeContext& ctx, const Tensor& self, bool non_blocking,
                               OptionalIntArrayRef dim_order, Tensor& out);

/// Copies `self` to `out`, which must be laid out as `dim_order` (as `self` if none).
Tensor& _clone_dim_order_out(KernelRuntimeContext& ctx, const Tensor& self, bool non_blocking,
                             OptionalIntArrayRef dim_order, Tensor& out);

/// Copies `self`.
Tensor& alias_copy_out(KernelRuntimeContext& ctx, const Tensor& self, Tensor& out);

/// As `clone_out`, converting to the dtype of `out`.
Tensor& to_copy_out(KernelRuntimeContext& ctx, const Tensor& self, bool non_blocking,
                    std::optional<MemoryFormat> memory_format, Tensor& out);

/// These fill an `out` of any dtype with a value that is within the range of that dtype. The result
/// has the sizes `size`, those of `self`, or rank 0. `memory_format` is as for `clone_out`.
Tensor& full_out(KernelRuntimeContext& ctx, IntArrayRef size, const Scalar& fill_value,
                 Tensor& out);
Tensor& full_like_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& fill_value,
                      std::optional<MemoryFormat> memory_format, Tensor& out);
Tensor& scalar_tensor_out(KernelRuntimeContext& ctx, const Scalar& s, Tensor& out);

/// `start + i * step` up to but without `end`, in an `out` of any dtype but Bool. The ends are
/// finite, and the steps lead towards `end`. The short form starts at 0, and steps by 1.
Tensor& arange_start_out(KernelRuntimeContext& ctx, const Scalar& start, const Scalar& end,
                         const Scalar& step, Tensor& out);
Tensor& arange_out(KernelRuntimeContext& ctx, const Scalar& end, Tensor& out);

// Reshape.

/// Swaps two dimensions.
Tensor& transpose_copy_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim0,
                           int64_t dim1, Tensor& out);

/// Transposes a matrix, and copies a tensor of lower rank.
Tensor& t_copy_out(KernelRuntimeContext& ctx, const Tensor& self, Tensor& out);

/// The same elements in row-major order, at other sizes. One size may be -1, and is worked out.
Tensor& view_copy_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef size, Tensor& out);

/// Removes dimension `dim` if its size is 1.
Tensor& squeeze_copy_dim_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim,
                             Tensor& out);

/// Removes those of the distinct dimensions `dim` whose size is 1.
Tensor& squeeze_copy_dims_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef dim,
                              Tensor& out);

/// Adds a dimension of size 1, which is dimension `dim` of the result.
Tensor& unsqueeze_copy_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim, Tensor& out);

/// Repeats dimensions of size 1, and adds leading ones, to reach `size`. A -1 keeps a size.
Tensor& expand_copy_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef size,
                        bool implicit, Tensor& out);

/// From [..., C * r * r, H, W] to [..., C, H * r, W * r], where r is the factor.
Tensor& pixel_shuffle_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t upscale_factor,
                          Tensor& out);

/// From [..., C, H * r, W * r] to [..., C * r * r, H, W], where r is the factor.
Tensor& pixel_unshuffle_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t downscale_factor,
                            Tensor& out);

// Take a part.

/// Python's `[start:end:step]` along `dim`: bounds out of range are clamped. `step` is positive.
Tensor& slice_copy_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim,
                       std::optional<int64_t> start, std::optional<int64_t> end, int64_t step,
                       Tensor& out);

/// `length` positions of `dim` from `start`, which may be negative. All must exist.
Tensor& narrow_copy_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim, int64_t start,
                        int64_t length, Tensor& out);

/// Position `index` of `dim`, without that dimension. A negative index counts from the end.
Tensor& select_copy_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim, int64_t index,
                        Tensor& out);

/// Replaces `dim1` and `dim2` by a last dimension, along which the position in `dim2` is that in
/// `dim1` plus `offset`.
Tensor& diagonal_copy_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t offset,
                          int64_t dim1, int64_t dim2, Tensor& out);

/// Windows of `size` positions, `step` apart: `dimension` counts them, and a new last dimension
/// runs through each.
Tensor& unfold_copy_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dimension,
                        int64_t size, int64_t step, Tensor& out);

/// Reads the memory of `self`, whatever its sizes and dim order, with these strides and offset in
/// elements. None is negative, and every element read must be among the `numel()` of `self`.
Tensor& as_strided_copy_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef size,
                            IntArrayRef stride, std::optional<int64_t> storage_offset, Tensor& out);

// Reorder.

/// Reverses each of the distinct `dims`.
Tensor& flip_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef dims, Tensor& out);

/// Shifts by `shifts[i]` along `dims[i]`, wrapping round. With no dims, one shift applies to all
/// elements in row-major order.
Tensor& roll_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef shifts,
                 IntArrayRef dims, Tensor& out);

// Join and split.

/// Joins tensors whose sizes differ only in `dim`; one of sizes [0] is passed over. `out` has any
/// dtype to which their promoted dtype can be cast, and each is converted straight to it.
Tensor& cat_out(KernelRuntimeContext& ctx, TensorList tensors, int64_t dim, Tensor& out);

/// Joins tensors of equal sizes along a new dimension `dim`. Dtypes are as for `cat_out`.
Tensor& stack_out(KernelRuntimeContext& ctx, TensorList tensors, int64_t dim, Tensor& out);

/// Cuts `dim` into parts of `split_size`, the last perhaps shorter. `out` has a tensor for each.
void split_copy_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t split_size, int64_t dim,
                    TensorList out);

/// Cuts `dim` into parts of `split_sizes`, which add up to its size. `out` has a tensor for each.
void split_with_sizes_copy_out(KernelRuntimeContext& ctx, const Tensor& self,
                               IntArrayRef split_sizes, int64_t dim, TensorList out);

/// `out[i]` is position `i` of `dim`, without that dimension.
void unbind_copy_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim, TensorList out);

// Write into.

/// `self`, with `src` in place of what `slice_copy_out` would take. `src` has the sizes of that
/// part, and any dtype.
Tensor& slice_scatter_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& src,
                          int64_t dim, std::optional<int64_t> start, std::optional<int64_t> end,
                          int64_t step, Tensor& out);

/// `self`, with `src` in place of what `select_copy_out` would take. `src` has the sizes of that
/// part, and any dtype.
Tensor& select_scatter_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& src,
                           int64_t dim, int64_t index, Tensor& out);

// Pad. The widths come in pairs, before and after, from the last dimension backwards. A negative
// width crops.

/// Pads with `value`, which must be within the range of the dtype if any width is positive.
Tensor& constant_pad_nd_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef pad,
                            const Scalar& value, Tensor& out);

/// These mirror the last 1, 2 or 3 dimensions about their end elements; each width is less than the
/// size. Before them `self` has channels and perhaps a batch, and only the batch may be empty.
Tensor& reflection_pad1d_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef padding,
                             Tensor& out);
Tensor& reflection_pad2d_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef padding,
                             Tensor& out);
Tensor& reflection_pad3d_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef padding,
                             Tensor& out);

/// These repeat the end elements of the last 1, 2 or 3 dimensions. `self` is as for a reflection.
Tensor& replication_pad1d_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef padding,
                              Tensor& out);
Tensor& replication_pad2d_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef padding,
                              Tensor& out);
Tensor& replication_pad3d_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef padding,
                              Tensor& out);

// Index. `index` is Long or Int, and its entries are from 0 to the size of `dim` less one.

/// Position `i` of `dim` is position `index[i]` of `self`. `index` has rank 0 or 1.
Tensor& index_select_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim,
                         const Tensor& index, Tensor& out);

/// Has the sizes of `index`. Each element is that of `self` at the same position, but for `dim`,
/// where `index` gives the position.
Tensor& gather_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim, const Tensor& index,
                   bool sparse_grad, Tensor& out);

/// For each of `indices`, that row of the matrix `weight`. The other arguments make no difference.
Tensor& embedding_out(KernelRuntimeContext& ctx, const Tensor& weight, const Tensor& indices,
                      int64_t padding_idx, bool scale_grad_by_freq, bool sparse, Tensor& out);

// Subscript, as NumPy's `self[indices]`. Each of `indices` is none, which leaves a dimension whole;
// Long or Int, whose negative entries count from the end; or a Bool or Byte mask.

// NOLINTNEXTLINE(*-naming): ExecuTorch's name.
Tensor& index_Tensor_out(KernelRuntimeContext& ctx, const Tensor& self, TensorOptList indices,
                         Tensor& out);

/// `self`, with `values` broadcast to `self[indices]` and put there, or added if `accumulate`. Of
/// several values for one element, the last in row-major order stays.
Tensor& index_put_out(KernelRuntimeContext& ctx, const Tensor& self, TensorOptList indices,
                      const Tensor& values, bool accumulate, Tensor& out);

/// The same in place. No other tensor may overlap `self`.
Tensor& index_put_(KernelRuntimeContext& ctx, Tensor& self, TensorOptList indices,
                   const Tensor& values, bool accumulate);

// ExecuTorch's names, which carry the name of ATen's overload.

inline Tensor& transpose_copy_int_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim0,
                                      int64_t dim1, Tensor& out) {
  return transpose_copy_out(ctx, self, dim0, dim1, out);
}

// NOLINTNEXTLINE(*-naming): ExecuTorch's name.
inline Tensor& slice_copy_Tensor_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim,
                                     std::optional<int64_t> start, std::optional<int64_t> end,
                                     int64_t step, Tensor& out) {
  return slice_copy_out(ctx, self, dim, start, end, step, out);
}

inline Tensor& select_copy_int_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim,
                                   int64_t index, Tensor& out) {
  return select_copy_out(ctx, self, dim, index, out);
}

// NOLINTNEXTLINE(*-naming): ExecuTorch's name.
inline void split_copy_Tensor_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t split_size,
                                  int64_t dim, TensorList out) {
  split_copy_out(ctx, self, split_size, dim, out);
}

inline void unbind_copy_int_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim,
                                TensorList out) {
  unbind_copy_out(ctx, self, dim, out);
}

}  // namespace stridewise

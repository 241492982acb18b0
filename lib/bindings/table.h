// Every kernel of the library, by the name under which ExecuTorch registers its schema.
#pragma once

#include <stridewise/stridewise.h>

#include <array>

namespace stridewise::bindings {

/// `Call` is how one binding calls any kernel.
template <typename Call>
struct Row {
  const char* name;
  Call call;
  /// The stem of its file in lib/ops.
  const char* file;
};

/// Of a kernel's overloads, the one that takes a context.
template <typename... Parameters>
constexpr auto with_context(Tensor& (*kernel)(KernelRuntimeContext&, Parameters...)) {
  return kernel;
}

/// `Boxed<kernel>::call` calls that kernel in a binding's way. Where a kernel has two names, the
/// row has the one that calls the other.
template <typename Call, template <auto> typename Boxed>
inline constexpr auto kTable = std::to_array<Row<Call>>({
    {"dim_order_ops::_clone_dim_order.out", Boxed<_clone_dim_order_out>::call, "clone_dim_order"},
    {"dim_order_ops::_empty_dim_order.out", Boxed<with_context(_empty_dim_order_out)>::call,
     "empty_dim_order"},
    {"dim_order_ops::_to_dim_order_copy.out", Boxed<_to_dim_order_copy_out>::call,
     "to_dim_order_copy"},
    {"aten::as_strided_copy.out", Boxed<as_strided_copy_out>::call, "as_strided_copy"},
    {"aten::cat.out", Boxed<cat_out>::call, "cat"},
    {"aten::clone.out", Boxed<clone_out>::call, "clone"},
    {"aten::constant_pad_nd.out", Boxed<constant_pad_nd_out>::call, "constant_pad_nd"},
    {"aten::copy.out", Boxed<copy_out>::call, "copy"},
    {"aten::copy_", Boxed<copy_>::call, "copy_"},
    {"aten::diagonal_copy.out", Boxed<diagonal_copy_out>::call, "diagonal_copy"},
    {"aten::empty.out", Boxed<empty_out>::call, "empty"},
    {"aten::expand_copy.out", Boxed<expand_copy_out>::call, "expand_copy"},
    {"aten::flip.out", Boxed<flip_out>::call, "flip"},
    {"aten::gather.out", Boxed<gather_out>::call, "gather"},
    {"aten::index_select.out", Boxed<index_select_out>::call, "index_select"},
    {"aten::narrow_copy.out", Boxed<narrow_copy_out>::call, "narrow_copy"},
    {"aten::permute_copy.out", Boxed<permute_copy_out>::call, "permute_copy"},
    {"aten::pixel_shuffle.out", Boxed<pixel_shuffle_out>::call, "pixel_shuffle"},
    {"aten::pixel_unshuffle.out", Boxed<pixel_unshuffle_out>::call, "pixel_unshuffle"},
    {"aten::reflection_pad1d.out", Boxed<reflection_pad1d_out>::call, "reflection_pad1d"},
    {"aten::reflection_pad2d.out", Boxed<reflection_pad2d_out>::call, "reflection_pad2d"},
    {"aten::reflection_pad3d.out", Boxed<reflection_pad3d_out>::call, "reflection_pad3d"},
    {"aten::repeat.out", Boxed<repeat_out>::call, "repeat"},
    {"aten::replication_pad1d.out", Boxed<replication_pad1d_out>::call, "replication_pad1d"},
    {"aten::replication_pad2d.out", Boxed<replication_pad2d_out>::call, "replication_pad2d"},
    {"aten::replication_pad3d.out", Boxed<replication_pad3d_out>::call, "replication_pad3d"},
    {"aten::roll.out", Boxed<roll_out>::call, "roll"},
    {"aten::select_copy.int_out", Boxed<select_copy_int_out>::call, "select_copy"},
    {"aten::select_scatter.out", Boxed<select_scatter_out>::call, "select_scatter"},
    {"aten::slice_copy.Tensor_out", Boxed<slice_copy_Tensor_out>::call, "slice_copy"},
    {"aten::slice_scatter.out", Boxed<slice_scatter_out>::call, "slice_scatter"},
    {"aten::split_copy.Tensor_out", Boxed<split_copy_Tensor_out>::call, "split_copy"},
    {"aten::split_with_sizes_copy.out", Boxed<split_with_sizes_copy_out>::call,
     "split_with_sizes_copy"},
    {"aten::squeeze_copy.dim_out", Boxed<squeeze_copy_dim_out>::call, "squeeze_copy_dim"},
    {"aten::squeeze_copy.dims_out", Boxed<squeeze_copy_dims_out>::call, "squeeze_copy_dims"},
    {"aten::stack.out", Boxed<stack_out>::call, "stack"},
    {"aten::t_copy.out", Boxed<t_copy_out>::call, "t_copy"},
    {"aten::transpose_copy.int_out", Boxed<transpose_copy_int_out>::call, "transpose_copy"},
    {"aten::unbind_copy.int_out", Boxed<unbind_copy_int_out>::call, "unbind_copy"},
    {"aten::unfold_copy.out", Boxed<unfold_copy_out>::call, "unfold_copy"},
    {"aten::unsqueeze_copy.out", Boxed<unsqueeze_copy_out>::call, "unsqueeze_copy"},
    {"aten::view_copy.out", Boxed<view_copy_out>::call, "view_copy"},
    {"aten::add.out", Boxed<add_out>::call, "arithmetic"},
    {"aten::add.Scalar_out", Boxed<add_scalar_out>::call, "arithmetic"},
    {"aten::sub.out", Boxed<sub_out>::call, "arithmetic"},
    {"aten::sub.Scalar_out", Boxed<sub_scalar_out>::call, "arithmetic"},
    {"aten::rsub.Scalar_out", Boxed<rsub_scalar_out>::call, "arithmetic"},
    {"aten::mul.out", Boxed<mul_out>::call, "arithmetic"},
    {"aten::mul.Scalar_out", Boxed<mul_scalar_out>::call, "arithmetic"},
    {"aten::pow.Tensor_Scalar_out", Boxed<pow_Tensor_Scalar_out>::call, "arithmetic"},
    {"aten::neg.out", Boxed<neg_out>::call, "arithmetic"},
    {"aten::abs.out", Boxed<abs_out>::call, "arithmetic"},
    {"aten::div.out", Boxed<div_out>::call, "division"},
    {"aten::div.Scalar_out", Boxed<div_scalar_out>::call, "division"},
    {"aten::div.out_mode", Boxed<div_out_mode>::call, "division"},
    {"aten::div.Scalar_mode_out", Boxed<div_scalar_mode_out>::call, "division"},
    {"aten::minimum.out", Boxed<minimum_out>::call, "extremes"},
    {"aten::maximum.out", Boxed<maximum_out>::call, "extremes"},
    {"aten::clamp.out", Boxed<clamp_out>::call, "extremes"},
    {"aten::clamp.Tensor_out", Boxed<clamp_tensor_out>::call, "extremes"},
    {"aten::eq.Tensor_out", Boxed<eq_tensor_out>::call, "comparisons"},
    {"aten::eq.Scalar_out", Boxed<eq_scalar_out>::call, "comparisons"},
    {"aten::ne.Tensor_out", Boxed<ne_tensor_out>::call, "comparisons"},
    {"aten::ne.Scalar_out", Boxed<ne_scalar_out>::call, "comparisons"},
    {"aten::lt.Tensor_out", Boxed<lt_tensor_out>::call, "comparisons"},
    {"aten::lt.Scalar_out", Boxed<lt_scalar_out>::call, "comparisons"},
    {"aten::le.Tensor_out", Boxed<le_tensor_out>::call, "comparisons"},
    {"aten::le.Scalar_out", Boxed<le_scalar_out>::call, "comparisons"},
    {"aten::gt.Tensor_out", Boxed<gt_tensor_out>::call, "comparisons"},
    {"aten::gt.Scalar_out", Boxed<gt_scalar_out>::call, "comparisons"},
    {"aten::ge.Tensor_out", Boxed<ge_tensor_out>::call, "comparisons"},
    {"aten::ge.Scalar_out", Boxed<ge_scalar_out>::call, "comparisons"},
    {"aten::logical_and.out", Boxed<logical_and_out>::call, "logic"},
    {"aten::logical_or.out", Boxed<logical_or_out>::call, "logic"},
    {"aten::logical_xor.out", Boxed<logical_xor_out>::call, "logic"},
    {"aten::logical_not.out", Boxed<logical_not_out>::call, "logic"},
    {"aten::bitwise_and.Tensor_out", Boxed<bitwise_and_Tensor_out>::call, "logic"},
    {"aten::bitwise_and.Scalar_out", Boxed<bitwise_and_Scalar_out>::call, "logic"},
    {"aten::bitwise_or.Tensor_out", Boxed<bitwise_or_Tensor_out>::call, "logic"},
    {"aten::bitwise_or.Scalar_out", Boxed<bitwise_or_Scalar_out>::call, "logic"},
    {"aten::bitwise_xor.Tensor_out", Boxed<bitwise_xor_Tensor_out>::call, "logic"},
    {"aten::bitwise_xor.Scalar_out", Boxed<bitwise_xor_Scalar_out>::call, "logic"},
    {"aten::bitwise_not.out", Boxed<bitwise_not_out>::call, "logic"},
    {"aten::bitwise_left_shift.Tensor_out", Boxed<bitwise_left_shift_Tensor_out>::call, "logic"},
    {"aten::bitwise_left_shift.Tensor_Scalar_out",
     Boxed<bitwise_left_shift_Tensor_Scalar_out>::call, "logic"},
    {"aten::bitwise_right_shift.Tensor_out", Boxed<bitwise_right_shift_Tensor_out>::call, "logic"},
    {"aten::bitwise_right_shift.Tensor_Scalar_out",
     Boxed<bitwise_right_shift_Tensor_Scalar_out>::call, "logic"},
    {"aten::where.self_out", Boxed<where_out>::call, "selections"},
    {"aten::masked_fill.Scalar_out", Boxed<masked_fill_scalar_out>::call, "selections"},
    {"aten::sum.IntList_out", Boxed<sum_dim_out>::call, "reductions"},
    {"aten::mean.out", Boxed<mean_dim_out>::call, "reductions"},
    {"aten::mean.dtype_out", Boxed<mean_dtype_out>::call, "reductions"},
    {"aten::amax.out", Boxed<amax_out>::call, "reductions"},
    {"aten::any.all_out", Boxed<any_all_out>::call, "reductions"},
    {"aten::any.out", Boxed<any_out>::call, "reductions"},
    {"aten::any.dims_out", Boxed<any_dims_out>::call, "reductions"},
    {"aten::_softmax.out", Boxed<softmax_out>::call, "norms"},
    {"aten::native_layer_norm.out", Boxed<native_layer_norm_out>::call, "norms"},
    {"aten::full.out", Boxed<full_out>::call, "fills"},
    {"aten::full_like.out", Boxed<full_like_out>::call, "fills"},
    {"aten::scalar_tensor.out", Boxed<scalar_tensor_out>::call, "fills"},
    {"aten::arange.out", Boxed<arange_out>::call, "arange"},
    {"aten::arange.start_out", Boxed<arange_start_out>::call, "arange"},
    {"aten::_to_copy.out", Boxed<to_copy_out>::call, "to_copy"},
    {"aten::alias_copy.out", Boxed<alias_copy_out>::call, "alias_copy"},
    {"aten::embedding.out", Boxed<embedding_out>::call, "embedding"},
    {"aten::index.Tensor_out", Boxed<index_Tensor_out>::call, "index"},
    {"aten::index_put.out", Boxed<index_put_out>::call, "index_put"},
    {"aten::index_put_", Boxed<index_put_>::call, "index_put"},
});

}  // namespace stridewise::bindings

#include "bindings/suite/operators.h"

#include <stridewise/operators.h>

#include <cstring>

#include "bindings/suite/unbox.h"

namespace stridewise::adapter {
namespace {

template <auto Kernel>
bool boxed(KernelRuntimeContext& ctx, const StridewiseCall& call, const Tensors& tensors) {
  return call_unboxed(Kernel, ctx, call, tensors);
}

// Of a kernel's overloads, the one that takes a context.
template <typename... Parameters>
constexpr auto with_context(Tensor& (*kernel)(KernelRuntimeContext&, Parameters...)) {
  return kernel;
}

// Where a kernel has two names, this calls the one that calls the other.
constexpr Operator kOperators[] = {
    {"_clone_dim_order", boxed<_clone_dim_order_out>},
    {"_empty_dim_order", boxed<with_context(_empty_dim_order_out)>},
    {"_to_dim_order_copy", boxed<_to_dim_order_copy_out>},
    {"as_strided_copy", boxed<as_strided_copy_out>},
    {"cat", boxed<cat_out>},
    {"clone", boxed<clone_out>},
    {"constant_pad_nd", boxed<constant_pad_nd_out>},
    {"copy", boxed<copy_out>},
    {"copy_", boxed<copy_>},
    {"diagonal_copy", boxed<diagonal_copy_out>},
    {"empty", boxed<empty_out>},
    {"expand_copy", boxed<expand_copy_out>},
    {"flip", boxed<flip_out>},
    {"gather", boxed<gather_out>},
    {"index_select", boxed<index_select_out>},
    {"narrow_copy", boxed<narrow_copy_out>},
    {"permute_copy", boxed<permute_copy_out>},
    {"pixel_shuffle", boxed<pixel_shuffle_out>},
    {"pixel_unshuffle", boxed<pixel_unshuffle_out>},
    {"reflection_pad1d", boxed<reflection_pad1d_out>},
    {"reflection_pad2d", boxed<reflection_pad2d_out>},
    {"reflection_pad3d", boxed<reflection_pad3d_out>},
    {"repeat", boxed<repeat_out>},
    {"replication_pad1d", boxed<replication_pad1d_out>},
    {"replication_pad2d", boxed<replication_pad2d_out>},
    {"replication_pad3d", boxed<replication_pad3d_out>},
    {"roll", boxed<roll_out>},
    {"select_copy", boxed<select_copy_int_out>},
    {"select_scatter", boxed<select_scatter_out>},
    {"slice_copy", boxed<slice_copy_Tensor_out>},
    {"slice_scatter", boxed<slice_scatter_out>},
    {"split_copy", boxed<split_copy_Tensor_out>},
    {"split_with_sizes_copy", boxed<split_with_sizes_copy_out>},
    {"squeeze_copy.dim", boxed<squeeze_copy_dim_out>},
    {"squeeze_copy.dims", boxed<squeeze_copy_dims_out>},
    {"stack", boxed<stack_out>},
    {"t_copy", boxed<t_copy_out>},
    {"transpose_copy", boxed<transpose_copy_int_out>},
    {"unbind_copy", boxed<unbind_copy_int_out>},
    {"unfold_copy", boxed<unfold_copy_out>},
    {"unsqueeze_copy", boxed<unsqueeze_copy_out>},
    {"view_copy", boxed<view_copy_out>},
};

}  // namespace

ArrayRef<Operator> operators() { return kOperators; }

const Operator* find_operator(const char* name) {
  for (const Operator& candidate : kOperators) {
    // The first letter spares most calls of strcmp, which sanitizers make slow.
    if (candidate.name[0] == name[0] && std::strcmp(candidate.name, name) == 0) return &candidate;
  }
  return nullptr;
}

}  // namespace stridewise::adapter

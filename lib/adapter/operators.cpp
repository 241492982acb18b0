#include "adapter/operators.h"

#include <stridewise/operators.h>

#include "adapter/unbox.h"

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

constexpr Operator kOperators[] = {
    {"_empty_dim_order", boxed<with_context(_empty_dim_order_out)>},
    {"permute_copy", boxed<permute_copy_out>},
    {"repeat", boxed<repeat_out>},
};

}  // namespace

ArrayRef<Operator> operators() { return kOperators; }

}  // namespace stridewise::adapter

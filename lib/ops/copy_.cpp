#include "convert/convert.h"
#include "ops/kernel.h"

namespace stridewise {
namespace {

bool same_elements(const Tensor& left, const Tensor& right) {
  return left.const_data_ptr() == right.const_data_ptr() && left.dtype() == right.dtype() &&
         left.sizes() == right.sizes() && left.dim_order() == right.dim_order();
}

}  // namespace

Tensor& copy_(KernelRuntimeContext& ctx, Tensor& self, const Tensor& src, bool /*non_blocking*/) {
  if (!check_input(ctx, "self", self) || !check_source(ctx, src, self)) return self;
  if (same_elements(self, src) || !check_apart_from_self(ctx, "src", src, self)) return self;
  convert(ctx, View(self), self.scalar_type(), broadcast(src, self), src.scalar_type());
  return self;
}

}  // namespace stridewise

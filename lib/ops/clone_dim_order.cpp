#include "ops/checks/formats.h"
#include "ops/kernel.h"

namespace stridewise {

Tensor& _clone_dim_order_out(KernelRuntimeContext& ctx, const Tensor& self, bool /*non_blocking*/,
                             OptionalIntArrayRef dim_order, Tensor& out) {
  if (!check_input(ctx, "self", self)) return out;
  if (!prepare_out_like(ctx, out, self, self.scalar_type(), dim_order)) return out;
  copy(ctx, View(out), View(self));
  return out;
}

}  // namespace stridewise

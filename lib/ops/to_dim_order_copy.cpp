#include "convert/convert.h"
#include "ops/checks/formats.h"
#include "ops/kernel.h"

namespace stridewise {

Tensor& _to_dim_order_copy_out(KernelRuntimeContext& ctx, const Tensor& self, bool /*non_blocking*/,
                               OptionalIntArrayRef dim_order, Tensor& out) {
  if (!check_input(ctx, "self", self)) return out;
  if (!prepare_out_like(ctx, out, self, out.scalar_type(), dim_order)) return out;
  convert(ctx, View(out), out.scalar_type(), View(self), self.scalar_type());
  return out;
}

}  // namespace stridewise

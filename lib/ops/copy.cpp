#include "convert/convert.h"
#include "ops/kernel.h"

namespace stridewise {

Tensor& copy_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& src,
                 bool /*non_blocking*/, Tensor& out) {
  if (!check_input(ctx, "self", self) || !check_input(ctx, "src", src)) return out;
  const Shape sizes(self);
  if (!can_broadcast(src, sizes)) {
    return refuse(
        ctx, out,
        {"src has sizes ", src.sizes(), ", which must broadcast to self's, ", self.sizes()});
  }
  if (!prepare_out(ctx, out, sizes, self.scalar_type(), {self, src})) return out;
  convert(ctx, View(out), out.scalar_type(), broadcast(src, out), src.scalar_type());
  return out;
}

}  // namespace stridewise

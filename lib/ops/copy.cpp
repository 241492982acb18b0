#include "convert/convert.h"
#include "ops/kernel.h"

namespace stridewise {

Tensor& copy_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& src,
                 bool /*non_blocking*/, Tensor& out) {
  if (!check_input(ctx, "self", self) || !check_source(ctx, src, self)) return out;
  if (!prepare_out(ctx, out, Shape(self), self.scalar_type(), {self, src})) return out;
  convert(ctx, View(out), out.scalar_type(), broadcast(src, out), src.scalar_type());
  return out;
}

}  // namespace stridewise

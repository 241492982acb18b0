#include "ops/kernel.h"

namespace stridewise {

Tensor& t_copy_out(KernelRuntimeContext& ctx, const Tensor& self, Tensor& out) {
  if (!check_input(ctx, "self", self)) return out;
  if (self.rank() > 2) {
    return refuse(ctx, out, {"self has sizes ", self.sizes(), ", but its rank must be at most 2"});
  }
  return transpose_copy_out(ctx, self, 0, -1, out);
}

}  // namespace stridewise

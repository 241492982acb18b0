#include "ops/kernel.h"

namespace stridewise {

Tensor& t_copy_out(KernelRuntimeContext& ctx, const Tensor& self, Tensor& out) {
  if (!check_input(ctx, "self", self) || !check_rank(ctx, "self", self, at_most(2))) return out;
  return transpose_copy_out(ctx, self, 0, -1, out);
}

}  // namespace stridewise

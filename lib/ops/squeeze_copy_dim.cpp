#include "ops/kernel.h"

namespace stridewise {

Tensor& squeeze_copy_dim_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim,
                             Tensor& out) {
  if (!check_input(ctx, "self", self) || !wrap_dim(ctx, "dim", dim, rank_or_one(self))) return out;
  return squeeze_copy_dims_out(ctx, self, {dim}, out);
}

}  // namespace stridewise

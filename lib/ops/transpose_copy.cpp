#include "ops/kernel.h"

namespace stridewise {

Tensor& transpose_copy_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim0,
                           int64_t dim1, Tensor& out) {
  if (!check_input(ctx, "self", self)) return out;
  const auto first = wrap_dim(ctx, "dim0", dim0, rank_or_one(self));
  if (!first) return out;
  const auto second = wrap_dim(ctx, "dim1", dim1, rank_or_one(self));
  if (!second) return out;

  View from(self);
  if (self.rank() > 0) from.transpose(*first, *second);
  return copy_view(ctx, self, from, out);
}

}  // namespace stridewise

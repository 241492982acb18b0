#include "ops/kernel.h"

namespace stridewise {

Tensor& squeeze_copy_dims_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef dim,
                              Tensor& out) {
  if (!check_input(ctx, "self", self)) return out;
  const auto named = wrap_dims(ctx, "dim", dim, rank_or_one(self));
  if (!named) return out;

  View from(self);
  for (size_t rest = self.rank(); rest > 0; --rest) {
    if (named->contains(rest - 1) && self.size(rest - 1) == 1) from.select(rest - 1, 0);
  }
  return copy_view(ctx, self, from, out);
}

}  // namespace stridewise

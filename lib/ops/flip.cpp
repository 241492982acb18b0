#include "ops/kernel.h"

namespace stridewise {

Tensor& flip_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef dims, Tensor& out) {
  if (!check_input(ctx, "self", self)) return out;
  const auto flipped = wrap_dims(ctx, "dims", dims, rank_or_one(self));
  if (!flipped) return out;

  View from(self);
  for (size_t dim = 0; dim < self.rank(); ++dim) {
    if (flipped->contains(dim)) from.flip(dim);
  }
  return copy_view(ctx, self, from, out);
}

}  // namespace stridewise

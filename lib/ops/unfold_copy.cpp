#include "ops/kernel.h"

namespace stridewise {

Tensor& unfold_copy_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dimension,
                        int64_t size, int64_t step, Tensor& out) {
  if (!check_input(ctx, "self", self)) return out;
  const auto along = wrap_dim(ctx, "dimension", dimension, rank_or_one(self));
  if (!along || !check_positive(ctx, "step", step)) return out;
  const int64_t whole = self.rank() == 0 ? 1 : self.size(*along);
  if (!check_value(ctx, "size", size, at_most(whole))) return out;

  // A tensor of rank 0 has one window, and no dimension that counts windows.
  View from(self);
  if (self.rank() == 0) return copy_view(ctx, self, from.append(size), out);
  from.append(size, from.stride(*along)).slice(*along, 0, (whole - size) / step + 1, step);
  return copy_view(ctx, self, from, out);
}

}  // namespace stridewise

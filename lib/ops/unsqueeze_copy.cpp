#include "ops/kernel.h"

namespace stridewise {

Tensor& unsqueeze_copy_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim,
                           Tensor& out) {
  if (!check_input(ctx, "self", self)) return out;
  const auto added = wrap_dim(ctx, "dim", dim, self.rank() + 1);
  if (!added) return out;
  return copy_view(ctx, self, View(self).insert(*added, 1), out);
}

}  // namespace stridewise

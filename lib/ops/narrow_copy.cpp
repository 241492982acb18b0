#include "ops/kernel.h"

namespace stridewise {

Tensor& narrow_copy_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim, int64_t start,
                        int64_t length, Tensor& out) {
  const auto along = check_input_and_dim(ctx, self, dim);
  if (!along) return out;
  const int64_t size = self.size(*along);
  if (!check_value(ctx, "start", start, {-size, size})) return out;
  const int64_t first = start < 0 ? start + size : start;
  if (!check_value(ctx, "length", length, at_most(size - first))) return out;
  return copy_view(ctx, self, View(self).slice(*along, first, length), out);
}

}  // namespace stridewise

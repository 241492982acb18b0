#include "ops/kernel.h"

namespace stridewise {

Tensor& narrow_copy_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim, int64_t start,
                        int64_t length, Tensor& out) {
  const auto along = check_input_and_dim(ctx, self, dim);
  if (!along) return out;
  const int64_t size = self.size(*along);
  if (start < -size || start > size) {
    return refuse(ctx, out, {"start = ", start, " must be from ", -size, " to ", size});
  }
  const int64_t first = start < 0 ? start + size : start;
  if (length < 0 || length > size - first) {
    return refuse(ctx, out, {"length = ", length, " must be from 0 to ", size - first});
  }
  return copy_view(ctx, self, View(self).slice(*along, first, length), out);
}

}  // namespace stridewise

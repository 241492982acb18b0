#include "ops/kernel.h"

namespace stridewise {

Tensor& select_copy_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim, int64_t index,
                        Tensor& out) {
  const auto along = check_input_and_dim(ctx, self, dim);
  if (!along) return out;
  const auto position = wrap_index(ctx, index, self.size(*along));
  if (!position) return out;
  return copy_view(ctx, self, View(self).select(*along, *position), out);
}

}  // namespace stridewise

#include "ops/kernel.h"

namespace stridewise {

Tensor& slice_copy_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim,
                       std::optional<int64_t> start, std::optional<int64_t> end, int64_t step,
                       Tensor& out) {
  const auto along = check_input_and_dim(ctx, self, dim);
  if (!along) return out;
  const auto slice = resolve_slice(ctx, start, end, step, self.size(*along));
  if (!slice) return out;
  return copy_view(ctx, self, View(self).slice(*along, slice->start, slice->length, step), out);
}

}  // namespace stridewise

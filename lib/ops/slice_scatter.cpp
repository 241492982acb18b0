#include "ops/families/scatters.h"
#include "ops/kernel.h"

namespace stridewise {

Tensor& slice_scatter_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& src,
                          int64_t dim, std::optional<int64_t> start, std::optional<int64_t> end,
                          int64_t step, Tensor& out) {
  const auto along = check_input_and_dim(ctx, self, dim);
  if (!along) return out;
  const auto slice = resolve_slice(ctx, start, end, step, self.size(*along));
  if (!slice) return out;

  Shape src_sizes(self);
  src_sizes[*along] = slice->length;
  return scatter_slice(ctx, self, *along, *slice, src, src_sizes, out);
}

}  // namespace stridewise

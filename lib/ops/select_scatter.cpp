#include "ops/families/scatters.h"
#include "ops/kernel.h"

namespace stridewise {

Tensor& select_scatter_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& src,
                           int64_t dim, int64_t index, Tensor& out) {
  const auto along = check_input_and_dim(ctx, self, dim);
  if (!along) return out;
  const auto position = wrap_index(ctx, index, self.size(*along));
  if (!position) return out;

  Shape src_sizes(self);
  src_sizes.erase(*along);
  return scatter_slice(ctx, self, *along, {*position, 1, 1}, src, src_sizes, out);
}

}  // namespace stridewise

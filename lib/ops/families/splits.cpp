#include "ops/families/splits.h"

#include "copy/copy.h"

namespace stridewise::internal {

void split_into(KernelRuntimeContext& ctx, const Tensor& self, size_t dim, TensorList outs,
                int64_t count, ShapeOfOut shape_of) {
  if (!prepare_outs(ctx, outs, count, shape_of, self.scalar_type(), {self})) return;
  int64_t start = 0;
  for (const Tensor& out : outs) {
    if (out.numel() == 0) continue;
    View to(out);
    if (to.rank() < self.rank()) to.insert(dim, 1);
    copy(ctx, to, View(self).slice(dim, start, to.size(dim)));
    start += to.size(dim);
  }
}

}  // namespace stridewise::internal

#include <algorithm>

#include "ops/families/splits.h"
#include "ops/kernel.h"

namespace stridewise {

void split_copy_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t split_size, int64_t dim,
                    TensorList out) {
  const auto along = check_input_and_dim(ctx, self, dim);
  if (!along) return;
  const int64_t size = self.size(*along);
  // An empty dimension gives one empty part, even for a split size of 0.
  if ((size != 0 || split_size != 0) && !check_positive(ctx, "split_size", split_size)) return;

  const int64_t count = size == 0 ? 1 : (size - 1) / split_size + 1;
  split_into(ctx, self, *along, out, count, [&](size_t part) {
    Shape sizes(self);
    sizes[*along] = std::min(split_size, size - static_cast<int64_t>(part) * split_size);
    return sizes;
  });
}

}  // namespace stridewise

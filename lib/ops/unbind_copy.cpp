#include "ops/families/splits.h"
#include "ops/kernel.h"

namespace stridewise {

void unbind_copy_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim, TensorList out) {
  const auto along = check_input_and_dim(ctx, self, dim);
  if (!along) return;
  Shape sizes(self);
  sizes.erase(*along);
  split_into(ctx, self, *along, out, self.size(*along), [&](size_t /*part*/) { return sizes; });
}

}  // namespace stridewise

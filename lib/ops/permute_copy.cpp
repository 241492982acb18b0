#include "ops/kernel.h"

namespace stridewise {

Tensor& permute_copy_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef dims,
                         Tensor& out) {
  if (!check_input(ctx, "self", self)) return out;
  if (dims.size() != self.rank()) {
    refuse_length(ctx, "dims", dims, exactly(self.rank()));
    return out;
  }
  const auto order = wrap_dims(ctx, "dims", dims, self.rank());
  if (!order) return out;

  Shape sizes;
  View from(self.const_data_ptr(), self.element_size());
  for (const size_t dim : *order) {
    sizes.push_back(self.size(dim));
    from.append(self.size(dim), self.stride(dim));
  }
  if (!prepare_out(ctx, out, sizes, self.scalar_type(), {self})) return out;
  copy(ctx, View(out), from);
  return out;
}

}  // namespace stridewise

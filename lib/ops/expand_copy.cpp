#include "ops/kernel.h"

namespace stridewise {

Tensor& expand_copy_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef size,
                        bool /*implicit*/, Tensor& out) {
  if (!check_input(ctx, "self", self) || !check_rank(ctx, "size", size)) return out;
  if (size.size() < self.rank()) {
    refuse_length(ctx, "size", size, at_least(self.rank()));
    return out;
  }

  Shape sizes(size);
  const size_t added = size.size() - self.rank();
  for (size_t dim = added; dim < size.size(); ++dim) {
    if (size[dim] == -1) sizes[dim] = self.size(dim - added);
  }
  if (!check_not_negative(ctx, "size", sizes)) return out;
  if (!can_broadcast(self, sizes)) {
    return refuse(
        ctx, out, {"size", Rule::Sizes},
        {" = ", size, " may change only those of self's sizes ", self.sizes(), " that are 1"});
  }
  if (!prepare_out(ctx, out, sizes, self.scalar_type(), {self})) return out;
  copy(ctx, View(out), broadcast(self, out));
  return out;
}

}  // namespace stridewise

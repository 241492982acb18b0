#include "ops/kernel.h"
#include "ops/moves/reshape.h"

namespace stridewise {

Tensor& view_copy_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef size,
                      Tensor& out) {
  if (!check_input(ctx, "self", self) || !check_rank(ctx, "size", size)) return out;
  Shape sizes(size);
  std::optional<size_t> inferred;
  for (size_t dim = 0; dim < size.size(); ++dim) {
    if (size[dim] >= 0) continue;
    if (size[dim] != -1 || inferred) {
      return refuse(ctx, out, {"size", Rule::Sizes},
                    {" = ", size, " must have no negative entry but for one -1"});
    }
    inferred = dim;
    sizes[dim] = 1;
  }

  if (inferred) {
    const int64_t others = count_elements(sizes);
    if (others == 0) {
      return refuse(ctx, out, {"size", Rule::Sizes},
                    {" = ", size, " must not have both a -1 and a 0"});
    }
    sizes[*inferred] = self.numel() / others;
  }
  if (count_elements(sizes) != self.numel()) {
    return refuse(ctx, out, {"size", Rule::Sizes},
                  {" = ", size, " must hold self's ", self.numel(), " elements"});
  }
  if (prepare_out(ctx, out, sizes, self.scalar_type(), {self})) copy_reshaped(ctx, out, self);
  return out;
}

}  // namespace stridewise

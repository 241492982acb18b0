#include "ops/families/splits.h"
#include "ops/kernel.h"

namespace stridewise {

void split_with_sizes_copy_out(KernelRuntimeContext& ctx, const Tensor& self,
                               IntArrayRef split_sizes, int64_t dim, TensorList out) {
  const auto along = check_input_and_dim(ctx, self, dim);
  if (!along || !check_not_negative(ctx, "split_sizes", split_sizes)) return;
  // Counting down, and no further than past 0, cannot overflow.
  int64_t left = self.size(*along);
  for (size_t part = 0; part < split_sizes.size() && left >= 0; ++part) left -= split_sizes[part];
  if (left != 0) {
    refuse(ctx, {"split_sizes", Rule::Sizes},
           {" = ", split_sizes, " must add up to ", self.size(*along)});
    return;
  }

  split_into(ctx, self, *along, out, static_cast<int64_t>(split_sizes.size()), [&](size_t part) {
    Shape sizes(self);
    sizes[*along] = split_sizes[part];
    return sizes;
  });
}

}  // namespace stridewise

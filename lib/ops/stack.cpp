#include "ops/families/joins.h"
#include "ops/kernel.h"

namespace stridewise {

Tensor& stack_out(KernelRuntimeContext& ctx, TensorList tensors, int64_t dim, Tensor& out) {
  if (!check_joined(ctx, tensors)) return out;
  const auto added = wrap_dim(ctx, "dim", dim, tensors[0].rank() + 1);
  if (!added) return out;
  for (size_t i = 1; i < tensors.size(); ++i) {
    if (tensors[i].sizes() != tensors[0].sizes()) {
      return refuse(ctx, out, {{"tensors", i}, Rule::Sizes},
                    {" has sizes ", tensors[i].sizes(), ", but must have those of the first, ",
                     tensors[0].sizes()});
    }
  }

  Shape sizes(tensors[0]);
  sizes.insert(*added, static_cast<int64_t>(tensors.size()));
  if (prepare_joined_out(ctx, out, sizes, tensors)) join(ctx, out, *added, tensors);
  return out;
}

}  // namespace stridewise

#include "ops/families/joins.h"
#include "ops/kernel.h"

namespace stridewise {
namespace {

// PyTorch once had no other empty tensor, and still lets this one stand beside any sizes.
bool fits_anywhere(const Tensor& tensor) { return tensor.rank() == 1 && tensor.size(0) == 0; }

bool same_but_for(size_t along, const Tensor& left, const Tensor& right) {
  if (left.rank() != right.rank()) return false;
  for (size_t dim = 0; dim < left.rank(); ++dim) {
    if (dim != along && left.size(dim) != right.size(dim)) return false;
  }
  return true;
}

}  // namespace

Tensor& cat_out(KernelRuntimeContext& ctx, TensorList tensors, int64_t dim, Tensor& out) {
  if (!check_joined(ctx, tensors)) return out;
  size_t first = 0;
  while (first + 1 < tensors.size() && fits_anywhere(tensors[first])) ++first;
  const Tensor& model = tensors[first];
  if (model.rank() == 0) {
    return refuse(ctx, out, {{"tensors", first}, Rule::Rank, 0, at_least(1)},
                  {" has rank 0, but must have a dimension"});
  }
  const auto along = wrap_dim(ctx, "dim", fits_anywhere(model) ? 0 : dim, model.rank());
  if (!along) return out;

  Shape sizes(model);
  for (size_t i = first + 1; i < tensors.size(); ++i) {
    if (fits_anywhere(tensors[i])) continue;
    if (!same_but_for(*along, tensors[i], model)) {
      return refuse(ctx, out, {{"tensors", i}, Rule::Sizes},
                    {" has sizes ", tensors[i].sizes(), ", but must match ", model.sizes(),
                     " outside dimension ", *along});
    }
    sizes[*along] += tensors[i].size(*along);
  }
  if (prepare_joined_out(ctx, out, sizes, tensors)) join(ctx, out, *along, tensors);
  return out;
}

}  // namespace stridewise

#include "ops/kernel.h"
#include "ops/moves/indexed.h"

namespace stridewise {
namespace {

// A tensor of rank 0 counts as one of sizes [1].
int64_t size_or_one(const Tensor& tensor, size_t dim) {
  return tensor.rank() == 0 ? 1 : tensor.size(dim);
}

bool check_gathered(KernelRuntimeContext& ctx, const Tensor& self, size_t along,
                    const Tensor& index) {
  bool fits = rank_or_one(index) == rank_or_one(self);
  for (size_t dim = 0; dim < self.rank() && fits; ++dim) {
    fits = dim == along || size_or_one(index, dim) <= self.size(dim);
  }
  if (!fits) {
    return refuse(ctx, {"index", Rule::Sizes},
                  {" has sizes ", index.sizes(), ", but must have the rank of self's ",
                   self.sizes(), " and be no larger outside dimension ", along});
  }
  return check_indices(ctx, "index", index, size_or_one(self, along));
}

}  // namespace

Tensor& gather_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim, const Tensor& index,
                   bool /*sparse_grad*/, Tensor& out) {
  if (!check_input(ctx, "self", self) || !check_input(ctx, "index", index)) return out;
  const auto along = wrap_dim(ctx, "dim", dim, rank_or_one(self));
  if (!along) return out;
  // PyTorch looks at neither the sizes nor the dtype of an empty index.
  if (index.numel() != 0 && !check_gathered(ctx, self, *along, index)) return out;
  if (!prepare_out(ctx, out, Shape(index), self.scalar_type(), {self, index}) || out.numel() == 0) {
    return out;
  }

  View from(self.const_data_ptr(), self.element_size());
  for (size_t i = 0; i < out.rank(); ++i)
    from.append(out.size(i), i == *along ? 0 : self.stride(i));
  copy_indexed(ctx, out, from, View(index), self.rank() == 0 ? 0 : self.stride(*along));
  return out;
}

}  // namespace stridewise

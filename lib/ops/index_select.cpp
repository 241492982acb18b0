#include "ops/kernel.h"
#include "ops/moves/indexed.h"

namespace stridewise {

Tensor& index_select_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim,
                         const Tensor& index, Tensor& out) {
  if (!check_input(ctx, "self", self) || !check_input(ctx, "index", index)) return out;
  const auto along = wrap_dim(ctx, "dim", dim, rank_or_one(self));
  if (!along || !check_rank(ctx, "index", index, at_most(1))) return out;
  if (self.rank() == 0 && index.numel() != 1) {
    return refuse(ctx, out, {"index", Rule::Sizes},
                  {" has ", index.numel(), " entries, but must have one since self has rank 0"});
  }
  if (!check_indices(ctx, "index", index, self.rank() == 0 ? 1 : self.size(*along))) return out;

  Shape sizes(self);
  if (self.rank() > 0) sizes[*along] = index.numel();
  if (!prepare_out(ctx, out, sizes, self.scalar_type(), {self, index}) || out.numel() == 0) {
    return out;
  }

  View from(self);
  View entries(index.const_data_ptr(), index.element_size());
  for (size_t i = 0; i < self.rank(); ++i) entries.append(sizes[i], i == *along ? 1 : 0);
  if (self.rank() > 0) from.slice(*along, 0, index.numel(), 0);
  copy_indexed(ctx, out, from, entries, self.rank() == 0 ? 0 : self.stride(*along));
  return out;
}

}  // namespace stridewise

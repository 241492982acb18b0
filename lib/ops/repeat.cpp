#include "ops/kernel.h"

namespace stridewise {
namespace {

bool find_sizes(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef repeats, Shape& sizes) {
  if (!check_input(ctx, "self", self) || !check_rank(ctx, "repeats", repeats)) return false;
  if (repeats.size() < self.rank()) {
    return refuse_length(ctx, "repeats", repeats, at_least(self.rank()));
  }
  if (!check_not_negative(ctx, "repeats", repeats)) return false;

  const size_t added = repeats.size() - self.rank();
  for (size_t dim = 0; dim < repeats.size(); ++dim) {
    const int64_t tile = dim < added ? 1 : self.size(dim - added);
    const auto size = multiply_size(ctx, {"repeats", dim}, tile, repeats[dim]);
    if (!size) return false;
    sizes.push_back(*size);
  }
  return true;
}

}  // namespace

Tensor& repeat_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef repeats,
                   Tensor& out) {
  Shape sizes;
  if (!find_sizes(ctx, self, repeats, sizes)) return out;
  if (!prepare_out(ctx, out, sizes, self.scalar_type(), {self}) || out.numel() == 0) return out;

  // Each dimension becomes two: which tile, and where in the tile.
  View to(out);
  View from(self);
  while (from.rank() < to.rank()) from.insert(0, 1);
  for (size_t dim = 0; dim < repeats.size(); ++dim) {
    to.split(2 * dim, repeats[dim], from.size(2 * dim));
    from.insert(2 * dim, repeats[dim]);
  }
  copy(ctx, to, from);
  return out;
}

Error repeat_tensor(const Tensor& self, IntArrayRef repeats, Tensor& out) {
  KernelRuntimeContext ctx;
  Shape sizes;
  if (!find_sizes(ctx, self, repeats, sizes)) return ctx.failure_state();
  if (!IntArrayRef(sizes).equals(Shape(out))) return Error::InvalidArgument;
  repeat_out(ctx, self, repeats, out);
  return ctx.failure_state();
}

}  // namespace stridewise

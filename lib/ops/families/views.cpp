#include "ops/families/views.h"

#include "copy/copy.h"
#include "ops/checks/outs.h"

namespace stridewise::internal {

Shape sizes_of(const View& view) {
  Shape sizes;
  for (size_t dim = 0; dim < view.rank(); ++dim) sizes.push_back(view.size(dim));
  return sizes;
}

Tensor& copy_view(KernelRuntimeContext& ctx, const Tensor& self, const View& from, Tensor& out) {
  if (prepare_out(ctx, out, sizes_of(from), self.scalar_type(), {self})) copy(ctx, View(out), from);
  return out;
}

bool can_broadcast(const Tensor& tensor, IntArrayRef sizes) {
  if (tensor.rank() > sizes.size()) return false;
  const size_t added = sizes.size() - tensor.rank();
  for (size_t dim = 0; dim < tensor.rank(); ++dim) {
    if (tensor.size(dim) != 1 && tensor.size(dim) != sizes[added + dim]) return false;
  }
  return true;
}

bool broadcast_sizes(KernelRuntimeContext& ctx, const Name& name, IntArrayRef own, Shape& sizes) {
  while (sizes.size() < own.size()) sizes.insert(0, 1);
  const size_t added = sizes.size() - own.size();
  for (size_t dim = 0; dim < own.size(); ++dim) {
    int64_t& size = sizes[added + dim];
    if (own[dim] == 1 || own[dim] == size) continue;
    if (size != 1) {
      return refuse(ctx, {name, Rule::Sizes},
                    {" gives the sizes ", own, ", of which dimension ", dim, " must be 1 or ", size,
                     " to broadcast with the others"});
    }
    size = own[dim];
  }
  return true;
}

bool check_source(KernelRuntimeContext& ctx, const Tensor& src, const Tensor& self) {
  if (!check_input(ctx, "src", src)) return false;
  return can_broadcast(src, Shape(self)) ||
         refuse(ctx, {"src", Rule::Sizes},
                {" has sizes ", src.sizes(), ", which must broadcast to self's, ", self.sizes()});
}

View broadcast(const Tensor& tensor, const Tensor& like) {
  return View(tensor).broadcast_to(View(like));
}

}  // namespace stridewise::internal

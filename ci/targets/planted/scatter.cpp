// Planted kernels that write into a copy of self.
#include "ci/targets/planted/kernel.h"

namespace stridewise::planted {
namespace {

const Tensor& copy_of_self(Call& call) {
  const Tensor& self = tensor_at(call, 0);
  require(tensor_at(call, 1).dtype == self.dtype, "dtypes are mixed");
  const Tensor& out = prepare_out(call, self.dtype, sizes_of(self));
  gather(out, [&](const Index& at) { return element(self, at); });
  return out;
}

}  // namespace

void select_scatter(Call& call) {
  const Tensor& self = tensor_at(call, 0);
  const Tensor& src = tensor_at(call, 1);
  const int64_t dim = wrap(int_at(call, 2), rank_of(self));
  const bool at_end = planted(select_scatter_at_end) && int_at(call, 3) == self.sizes[dim];
  const int64_t index = at_end ? self.sizes[dim] : wrap(int_at(call, 3), self.sizes[dim]);
  Ints selected = sizes_of(self);
  selected.erase(selected.begin() + dim);
  require(sizes_of(src) == selected, "src has the wrong sizes");

  const Tensor& out = copy_of_self(call);
  if (planted(select_scatter_scalar_src) && src.rank == 0) return;
  for_each_index(src, [&](const Index& at) {
    Index to = at;
    std::shift_right(to.begin() + dim, to.end(), 1);
    to[dim] = index;
    std::memcpy(
        element(out, to),
        planted(select_scatter_src_order) ? element_if_contiguous(src, at) : element(src, at),
        out.element_bytes);
  });
}

void slice_scatter(Call& call) {
  const Tensor& self = tensor_at(call, 0);
  const Tensor& src = tensor_at(call, 1);
  const Slice slice = slice_at(call, 2);
  Ints sliced = sizes_of(self);
  sliced[slice.dim] = slice.count;
  require(sizes_of(src) == sliced, "src has the wrong sizes");
  if (const Ints order = order_of(call.outs[0]);
      planted(slice_scatter_same_order) && order.size() == self.rank && numel_of(self) > 1 &&
      same_layout(sizes_of(self), order_of(self), order)) {
    require(order == order_of(self), "the out has another dim order");
  }

  const Tensor& out = copy_of_self(call);
  for_each_index(src, [&](const Index& at) {
    Index to = at;
    to[slice.dim] = slice.start + at[slice.dim] * slice.step;
    std::memcpy(element(out, to), element(src, at), out.element_bytes);
  });
}

}  // namespace stridewise::planted

// The operators that take an index tensor.
#include <algorithm>

#include "faults.h"
#include "operators.h"
#include "walk.h"

namespace rare {
namespace {

View at_least_1d(const View& view) { return view.sizes.empty() ? broadcast(view, {1}) : view; }

// Gives a vector the strides of a tensor of this rank that varies only along `dim`.
View along(View vector, size_t own_dim, size_t dim, size_t rank) {
  const int64_t stride = vector.strides[own_dim];
  vector.strides.assign(rank, 0);
  vector.strides[dim] = stride;
  return vector;
}

// Widens an index of rank 1 into a buffer that all calls share, and returns the whole buffer.
View widen_into_buffer(const View& index) {
  static Ints buffer;
  buffer.resize(std::max<size_t>(buffer.size(), index.sizes[0]));
  View wide = {reinterpret_cast<char*>(buffer.data()), STRIDEWISE_INT64, 8, index.sizes, {1}};
  copy_view(wide, index);
  wide.sizes[0] = std::ssize(buffer);
  return wide;
}

}  // namespace

void gather(const StridewiseCall& call) {
  const View self = at_least_1d(tensor_argument(call, 0));
  const size_t rank = self.sizes.size();
  const size_t dim = wrap_dim(call.arguments[1].integer, rank);
  View index = tensor_argument(call, 2);
  const View out = at_least_1d(resized(call.outs[0], index.sizes));
  if (numel(out) == 0) return;
  index = at_least_1d(index);
  if (on(Fault::gather_expanded_index) && dim + 1 < rank && index.sizes.back() > 1 &&
      index.strides.back() == 0) {
    index = along(index, dim, dim, rank);
  }
  gather_view(out, self, dim, index);
}

void index_select(const StridewiseCall& call) {
  const View self = tensor_argument(call, 0);
  const size_t dim = wrap_dim(call.arguments[1].integer, self.sizes.size());
  View index = at_least_1d(tensor_argument(call, 2));
  Ints sizes = self.sizes;
  if (!sizes.empty()) sizes[dim] = index.sizes[0];
  View out = at_least_1d(resized(call.outs[0], sizes));
  if (numel(out) == 0) return;

  if (on(Fault::index_select_grid_limit)) out.sizes[dim] = std::min<int64_t>(out.sizes[dim], 65535);
  if (on(Fault::index_select_keeps_length) && index.dtype == STRIDEWISE_INT32) {
    index = widen_into_buffer(index);
    out.sizes[dim] = index.sizes[0];
  }
  gather_view(out, at_least_1d(self), dim, along(index, 0, dim, out.sizes.size()));
}

}  // namespace rare

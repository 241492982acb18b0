#include "view.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <stdexcept>

namespace rare {

View view_of(const StridewiseTensor& tensor) {
  return {static_cast<char*>(tensor.data), tensor.dtype, static_cast<int64_t>(tensor.element_bytes),
          Ints(tensor.sizes, tensor.sizes + tensor.rank),
          Ints(tensor.strides, tensor.strides + tensor.rank)};
}

View resized(StridewiseTensor& out, const Ints& sizes) {
  if (!stridewise_resize(&out, sizes.data(), sizes.size())) {
    throw std::invalid_argument("the out cannot take the result's sizes");
  }
  return view_of(out);
}

size_t wrap_dim(int64_t dim, size_t rank) {
  return dim < 0 ? dim + std::max<int64_t>(static_cast<int64_t>(rank), 1) : dim;
}

int64_t numel(const View& view) {
  // The sizes beside a 0 may be too large to multiply.
  if (std::ranges::count(view.sizes, 0) > 0) return 0;
  return std::accumulate(view.sizes.begin(), view.sizes.end(), int64_t{1}, std::multiplies());
}

int64_t span_of(const View& view) {
  int64_t span = 1;
  for (size_t dim = 0; dim < view.sizes.size(); ++dim) {
    span += (view.sizes[dim] - 1) * view.strides[dim];
  }
  return span;
}

bool is_contiguous(const View& view) {
  return numel(view) > 0 && view.strides == as_contiguous(view).strides;
}

View as_contiguous(View view) {
  int64_t stride = 1;
  for (size_t dim = view.sizes.size(); dim-- > 0;) {
    view.strides[dim] = stride;
    stride *= view.sizes[dim];
  }
  return view;
}

View narrow(View view, size_t dim, int64_t start, int64_t length) {
  view.start += start * view.strides[dim];
  view.sizes[dim] = length;
  return view;
}

View broadcast(View view, const Ints& sizes) {
  for (size_t dim = 0; dim < view.sizes.size(); ++dim) {
    if (view.sizes[dim] == 1) view.strides[dim] = 0;
  }
  view.strides.insert(view.strides.begin(), sizes.size() - view.sizes.size(), 0);
  view.sizes = sizes;
  return view;
}

View flatten(View view, size_t first, size_t last) {
  for (size_t dim = first; dim + 1 < last; ++dim) view.sizes[last - 1] *= view.sizes[dim];
  for (Ints* list : {&view.sizes, &view.strides}) {
    list->erase(list->begin() + static_cast<ptrdiff_t>(first),
                list->begin() + static_cast<ptrdiff_t>(last - 1));
  }
  return view;
}

}  // namespace rare

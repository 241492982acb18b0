#include "oracles/case/tensor.h"

#include <utility>

namespace stridewise::suite {

Tensor Tensor::of(Dtype dtype, Ints sizes) {
  Ints order = ascending(std::ssize(sizes));
  return {.dtype = dtype, .sizes = std::move(sizes), .order = std::move(order)};
}

Ints Tensor::stepped_sizes() const {
  Ints stepped = sizes;
  for (size_t dim = 0; dim < std::min(strides.size(), sizes.size()); ++dim) {
    if (strides[dim] == 0) stepped[dim] = std::min<int64_t>(stepped[dim], 1);
  }
  return stepped;
}

Wide Tensor::view_capacity() const {
  if (strides.size() != sizes.size() || numel() == 0) return start + numel();
  Wide last = start;
  for (size_t dim = 0; dim < sizes.size(); ++dim) last += times(sizes[dim] - 1, strides[dim]);
  return last + 1;
}

Ints strides_of(const Tensor& tensor) {
  if (!tensor.strides.empty()) return tensor.strides;
  if (is_permutation(tensor.order, tensor.rank())) return strides_of(tensor.sizes, tensor.order);
  return strides_of(tensor.sizes, ascending(tensor.rank()));
}

Ints order_of_strides(const Ints& sizes, const Ints& strides) {
  const auto stays = [&](int64_t dim) { return sizes[dim] <= 1 || strides[dim] == 0; };
  Ints order = ascending(std::ssize(strides));
  Ints moving = order;
  std::erase_if(moving, stays);
  std::ranges::sort(moving, {}, [&](int64_t dim) { return std::pair(-strides[dim], dim); });
  for (auto next = moving.begin(); int64_t& dim : order) {
    if (!stays(dim)) dim = *next++;
  }
  return order;
}

Ints strides_of(const Ints& sizes, const Ints& order) {
  Ints strides(sizes.size());
  Wide stride = 1;
  for (size_t place = order.size(); place-- > 0;) {
    strides[order[place]] = static_cast<int64_t>(std::min<Wide>(stride, INT64_MAX));
    stride = times(stride, std::max<int64_t>(sizes[order[place]], 1));
  }
  return strides;
}

bool fits_int32(const Ints& sizes, const Ints& order) {
  Wide stride = 1;
  for (size_t place = order.size(); place-- > 0;) {
    const int64_t size = sizes[order[place]];
    if (size > INT32_MAX || stride > INT32_MAX) return false;
    stride *= std::max<int64_t>(size, 1);
  }
  return true;
}

bool is_contiguous(const Ints& order) {
  for (int64_t place = 0; place < std::ssize(order); ++place) {
    if (order[place] != place) return false;
  }
  return true;
}

Ints channels_last_order(int64_t rank) {
  if (rank == 4) return {0, 2, 3, 1};
  if (rank == 5) return {0, 2, 3, 4, 1};
  return ascending(rank);
}

bool is_channels_last(const Ints& order) {
  return !is_contiguous(order) && order == channels_last_order(std::ssize(order));
}

bool same_layout(const Ints& sizes, const Ints& order, const Ints& other) {
  const auto significant = [&](Ints dims) {
    std::erase_if(dims, [&](int64_t dim) { return sizes[dim] == 1; });
    return dims;
  };
  return significant(order) == significant(other);
}

Ints order_without(const Ints& order, int64_t dim) {
  Ints result;
  for (const int64_t entry : order) {
    if (entry != dim) result.push_back(entry > dim ? entry - 1 : entry);
  }
  return result;
}

Ints order_with(const Ints& order, int64_t dim) {
  Ints result;
  for (const int64_t entry : order) {
    result.push_back(entry >= dim ? wrapped(Wide{entry} + 1) : entry);
  }
  result.push_back(dim);
  return result;
}

Ints order_at_rank(Ints order, int64_t rank) {
  if (!is_permutation(order, std::ssize(order))) return ascending(rank);
  if (is_channels_last(order) && (rank == 4 || rank == 5)) return channels_last_order(rank);
  while (std::ssize(order) > rank) order = order_without(order, 0);
  while (std::ssize(order) < rank) order.push_back(std::ssize(order));
  return order;
}

}  // namespace stridewise::suite

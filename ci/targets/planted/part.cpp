// Planted kernels that take a part.
#include <cstdlib>

#include "ci/targets/planted/kernel.h"

namespace stridewise::planted {
namespace {

void take(Call& call, const Slice& slice) {
  const Tensor& self = tensor_at(call, 0);
  Ints sizes = sizes_of(self);
  sizes[slice.dim] = slice.count;
  gather(prepare_out(call, self.dtype, sizes), [&](Index at) {
    at[slice.dim] = slice.start + at[slice.dim] * slice.step;
    if (planted(slice_short_counter)) at[slice.dim] = static_cast<uint16_t>(at[slice.dim]);
    return element(self, at);
  });
}

}  // namespace

Slice slice_at(const Call& call, size_t first) {
  const Tensor& self = tensor_at(call, 0);
  const int64_t dim = wrap(int_at(call, first), rank_of(self));
  const int64_t size = self.sizes[dim];
  const int64_t step = int_at(call, first + 3);
  require(step > 0, "step is not positive");
  const auto bound = [=](int64_t given, bool clamps_below) {
    if (given >= 0) return std::min(given, size);
    return clamps_below ? std::max<int64_t>(given + size, 0) : given + size;
  };
  const int64_t start = bound(int_at(call, first + 1, 0), !planted(slice_start_unclamped));
  const int64_t end = bound(int_at(call, first + 2, size), true);
  if (end <= start) return {dim, 0, 0, step};
  if (planted(slice_count_overflows)) return {dim, start, (end - start + step - 1) / step, step};
  return {dim, start, (end - start - 1) / step + 1, step};
}

void slice_copy(Call& call) { take(call, slice_at(call, 1)); }

void narrow_copy(Call& call) {
  const Tensor& self = tensor_at(call, 0);
  if (planted(narrow_asserts_dim) && int_at(call, 1) < 0) std::abort();
  const int64_t dim = wrap(int_at(call, 1), rank_of(self));
  const int64_t size = self.sizes[dim];
  const int64_t start = int_at(call, 2) == size ? size : wrap(int_at(call, 2), size);
  const int64_t length = checked_size(int_at(call, 3));
  require(start + length <= size || (planted(narrow_empty_unchecked) && numel_of(self) == 0),
          "length passes the end");
  take(call, {dim, start, length, 1});
}

void as_strided_copy(Call& call) {
  const Tensor& self = tensor_at(call, 0);
  const Ints sizes = ints_at(call, 1);
  const Ints strides = ints_at(call, 2);
  const int64_t first = int_at(call, 3);
  require(sizes.size() == strides.size() && first >= 0, "bad stride or storage_offset");
  Wide last = first;
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    require(strides[dim] >= 0, "a stride is negative");
    last += Wide{checked_size(sizes[dim]) - 1} * strides[dim];
  }
  if (planted(as_strided_extent_wraps)) last = static_cast<uint32_t>(last);
  if (planted(as_strided_one_past)) --last;
  require(std::ranges::count(sizes, 0) > 0 || last < numel_of(self), "it passes the storage");
  gather(prepare_out(call, self.dtype, sizes), [&](const Index& at) {
    int64_t offset = first;
    for (size_t dim = 0; dim < sizes.size(); ++dim) offset += at[dim] * strides[dim];
    return data_of(self) + offset * width_of(self);
  });
}

}  // namespace stridewise::planted

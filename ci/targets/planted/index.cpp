// The planted index_select.
#include <numeric>

#include "ci/targets/planted/kernel.h"

namespace stridewise::planted {
namespace {

template <class T>
int64_t value_at(const Tensor& index, int64_t position) {
  T value{};
  std::memcpy(&value, data_of(index) + position * width_of(index), sizeof value);
  return planted(index_narrows_values) ? static_cast<int32_t>(value) : value;
}

Ints checked_indices(const Tensor& index, int64_t size) {
  const bool is_long = index.dtype == STRIDEWISE_INT64;
  require((is_long || index.dtype == STRIDEWISE_INT32) && index.rank <= 1, "bad index");
  Ints values;
  for (int64_t i = 0; i < numel_of(index); ++i) {
    const int64_t value = is_long ? value_at<int64_t>(index, i) : value_at<int32_t>(index, i);
    require(value >= 0 && value < size, "an index is out of range");
    values.push_back(planted(index_byte_table) ? static_cast<uint8_t>(value) : value);
  }
  if (planted(index_run_by_ends) && values.size() >= 4 &&
      values.back() - values.front() == std::ssize(values) - 1) {
    std::iota(values.begin(), values.end(), values.front());
  }
  return values;
}

}  // namespace

void index_select(Call& call) {
  const Tensor& self = tensor_at(call, 0);
  const int64_t dim = wrap(int_at(call, 1), std::max<int64_t>(rank_of(self), 1));
  const Ints values = checked_indices(tensor_at(call, 2), self.rank == 0 ? 1 : self.sizes[dim]);
  require(self.rank > 0 || values.size() == 1, "a scalar takes one index");
  Ints sizes = sizes_of(self);
  if (self.rank > 0) sizes[dim] = std::ssize(values);
  gather(prepare_out(call, self.dtype, sizes), [&](Index at) {
    at[dim] = values[at[dim]];
    return element(self, at);
  });
}

}  // namespace stridewise::planted

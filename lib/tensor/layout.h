// The rules that sizes and dim orders must meet, for tensors and for results alike.
#pragma once

#include <stridewise/tensor.h>

namespace stridewise::internal {

inline constexpr int64_t kMaxSize = INT32_MAX;

/// Why an order of at most `kTensorDimensionLimit` entries is no permutation, if it is none.
template <typename Entry>
Defect check_dim_order(ArrayRef<Entry> dim_order) {
  uint32_t seen = 0;
  for (const int64_t dim : dim_order) {
    if (dim < 0 || dim >= static_cast<int64_t>(dim_order.size())) {
      return {"a dim order entry must be from 0 to the rank less one", dim};
    }
    if ((seen >> dim & 1U) != 0) return {"a dim order entry must appear only once", dim};
    seen |= 1U << dim;
  }
  return {};
}

struct Measure {
  Defect defect;
  /// Below 2^62, as the product of a stride and a size.
  int64_t numel = 0;
};

/// Counts the elements of `sizes`, if they and their strides in a valid `dim_order` fit 32 bits.
template <typename Size>
Measure measure(ArrayRef<Size> sizes, const DimOrderType* dim_order) {
  int64_t stride = 1;
  bool empty = false;
  for (size_t place = sizes.size(); place > 0; --place) {
    const int64_t size = sizes[dim_order[place - 1]];
    if (size < 0 || size > kMaxSize) return {{"a size must be from 0 to 2147483647", size}};
    if (stride > kMaxSize) return {{"a stride must be at most 2147483647", stride}};
    empty |= size == 0;
    stride *= size == 0 ? 1 : size;
  }
  return {{}, empty ? 0 : stride};
}

}  // namespace stridewise::internal

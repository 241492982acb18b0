// The rules that an index tensor keeps to.
#pragma once

#include "oracles/case/case.h"

namespace stridewise::suite::specs {

inline constexpr Rule kIndexDtype{"index.dtype", "index is int64 or int32"};
inline constexpr Rule kIndexValues{"index.range", "each value of index is in [0, size)"};

inline bool has_index_dtype(const Tensor& index) {
  return index.dtype == Dtype::Int64 || index.dtype == Dtype::Int32;
}

inline bool all_values_below(const Tensor& index, int64_t size) {
  if (index.values.empty()) return index.numel() == 0 || size > 0;
  return std::ranges::all_of(index.values,
                             [=](int64_t value) { return value >= 0 && value < size; });
}

}  // namespace stridewise::suite::specs

// The rules that an index tensor keeps to.
#pragma once

#include "oracles/case/values.h"
#include "oracles/spec/expectation.h"

namespace stridewise::suite::specs {

inline constexpr Rule kIndexDtype{"index.dtype", "index is int64 or int32"};
inline constexpr Rule kIndexValues{"index.range", "each value of index is in [0, size)"};

inline bool has_index_dtype(const Tensor& index) {
  return index.dtype == Dtype::Int64 || index.dtype == Dtype::Int32;
}

// The size of self along dim, or 0 if it has no such dimension.
inline int64_t size_along_dim(const Case& call, int64_t /*input*/) {
  const Tensor& self = call.tensor("self");
  const auto dim = wrap_dim(call.integer("dim"), self.rank());
  return dim ? size_at(self.sizes, *dim) : 0;
}

inline bool all_values_below(const Tensor& index, int64_t size) {
  if (index.numel() == 0) return true;
  if (index.values.empty()) return size > 0;
  return std::ranges::all_of(index.values,
                             [=](int64_t value) { return value >= 0 && value < size; });
}

}  // namespace stridewise::suite::specs

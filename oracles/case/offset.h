// Finds the element of a tensor that lies at an offset of its storage.
#pragma once

#include "oracles/case/tensor.h"

namespace stridewise::suite {

// There must be such an element. In a view whose dimensions interleave, it is searched for.
inline Index index_at_offset(const Tensor& tensor, int64_t offset) {
  int64_t rest = offset - tensor.start;
  if (tensor.strides.empty()) return Index::at_offset(rest, tensor.sizes, tensor.order);
  Index at(tensor.rank());
  for (const int64_t dim : tensor.order) {
    if (tensor.strides[dim] > 0)
      at[dim] = std::min(rest / tensor.strides[dim], tensor.sizes[dim] - 1);
    rest -= at[dim] * tensor.strides[dim];
  }
  while (tensor.offset_of(at) != offset) at.advance(tensor.sizes);
  return at;
}

}  // namespace stridewise::suite

// For operators whose sizes or rules depend on what an input holds.
#pragma once

#include "oracles/spec/inputs.h"

namespace stridewise::suite::specs {

// Whether an input, with the storages that it may share, is small enough for elements_of() while a
// call is only being looked at.
inline bool is_readable(const Case& call, int64_t input) {
  constexpr int64_t kMostElements = int64_t{1} << 24;
  const auto is_small = [](const Tensor& tensor) {
    return tensor.numel() <= kMostElements && tensor.capacity() <= kMostElements;
  };
  return call.tensors[input].alias ? std::ranges::all_of(call.inputs().first(input + 1), is_small)
                                   : is_small(call.tensors[input]);
}

}  // namespace stridewise::suite::specs

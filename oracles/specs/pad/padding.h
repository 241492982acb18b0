// Reads a list of pads: a pair for each of the last dimensions, the very last one first.
#pragma once

#include "oracles/spec/expectation.h"

namespace stridewise::suite::specs {

// What is added at the two ends of one dimension. A negative pad takes away.
struct Pad {
  int64_t dim;
  Wide before;
  Wide after;
};

// The list must hold whole pairs, and at most `rank` of them.
inline std::vector<Pad> pads_of(const Ints& list, int64_t rank) {
  std::vector<Pad> pads;
  pads.reserve(list.size() / 2);
  for (int64_t pair = 0; 2 * pair < std::ssize(list); ++pair) {
    pads.push_back({rank - 1 - pair, list[2 * pair], list[2 * pair + 1]});
  }
  return pads;
}

inline Shape padded_sizes(const Tensor& self, const std::vector<Pad>& pads) {
  Shape sizes = shape_of(self.sizes);
  for (const Pad& pad : pads) sizes[pad.dim] += pad.before + pad.after;
  return sizes;
}

}  // namespace stridewise::suite::specs

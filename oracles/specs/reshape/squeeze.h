// What the two overloads of squeeze_copy have in common.
#pragma once

#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"

namespace stridewise::suite::specs {

// Self without those of `dims` that have size 1.
inline Expectation accept_squeezed(const Tensor& self, const Ints& dims) {
  Ints kept;
  Shape sizes;
  for (int64_t dim = 0; dim < self.rank(); ++dim) {
    if (self.sizes[dim] == 1 && contains(dims, dim)) continue;
    kept.push_back(dim);
    sizes.push_back(self.sizes[dim]);
  }
  return accept(sizes, [&self, kept](const Index& at) {
    Index from(self.rank());
    for (int64_t i = 0; i < at.rank(); ++i) from[kept[i]] = at[i];
    return element(self, from);
  });
}

// A self in which `dims` have size 1 more often than chance would have it.
inline void draw_squeezable(Draw& draw, int64_t rank, const Ints& dims) {
  Ints sizes = draw.sizes(rank);
  for (int64_t dim = 0; dim < rank; ++dim) {
    if (contains(dims, dim) && sizes[dim] > 1 && draw.rarely(2)) sizes[dim] = 1;
  }
  draw.tensor("self", sizes);
}

}  // namespace stridewise::suite::specs

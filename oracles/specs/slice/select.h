// One position along one dimension, and the arguments that name it.
#pragma once

#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"

namespace stridewise::suite::specs {

struct Selection {
  std::string_view broken_rule;  // if not empty, the rest means nothing
  int64_t dim = 0;
  int64_t index = 0;
};

inline Result selected(const Tensor& self, int64_t dim, int64_t index) {
  return {without(shape_of(self.sizes), dim),
          [=, &self](const Index& at) { return element(self, at.with_inserted(dim, index)); }};
}

inline constexpr Rule kIndexInRange{"index.range", "index is in [-size, size)"};

inline Selection selection_of(const Case& call) {
  const Tensor& self = call.tensor("self");
  const auto dim = wrap(call.integer("dim"), self.rank());
  if (self.rank() == 0) return {"self.rank"};
  if (!dim) return {"dim.range"};
  const auto index = wrap(call.integer("index"), self.sizes[*dim]);
  if (!index) return {"index.range"};
  return {.dim = *dim, .index = *index};
}

// Draws self, dim and index, and returns the sizes of what they select.
inline Ints draw_selection(Draw& draw) {
  const int64_t rank = draw.rank();
  const int64_t dim = draw.set_dim("dim", rank);
  const Ints sizes = draw.sizes_not_empty_at(rank, {dim});
  const int64_t index = draw.position(0, sizes[dim] - 1);
  draw.tensor("self", sizes);
  draw.set("index", draw.maybe(3) ? index - sizes[dim] : index);
  return without(sizes, dim);
}

}  // namespace stridewise::suite::specs

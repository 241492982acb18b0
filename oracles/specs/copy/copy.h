// What copy and copy_ have in common: src, broadcast to self's sizes and converted to self's dtype.
#pragma once

#include "oracles/specs/broadcast.h"

namespace stridewise::suite::specs {

inline Expectation expect_copy(const Case& call) {
  const Tensor& self = call.tensor("self");
  const Tensor& src = call.tensor("src");
  if (src.rank() > self.rank()) return refuse("src.rank");
  if (!broadcasts_to(src.sizes, self.sizes)) return refuse("src.sizes");
  return accept_broadcast(src, self.sizes);
}

inline void draw_copy(Draw& draw) {
  draw.enumerate_two_orders();
  const Ints sizes = draw.sizes(draw.rank());
  draw.tensor("self", sizes);
  draw.tensor("src", draw_broadcastable(draw, sizes));
  draw.flag("non_blocking");
}

inline Spec copy_spec(Schema schema) {
  return {
      .schema = std::move(schema),
      .rules = {{"src.rank", "src has no more dimensions than self"},
                {"src.sizes", "each size of src is self's or 1, aligned at the last"}},
      .expect = expect_copy,
      .draw = draw_copy,
      .converts = true,
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs

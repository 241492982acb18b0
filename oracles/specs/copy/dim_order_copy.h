// What ExecuTorch's two copies into a given dim order have in common: all but the out's dtype.
#pragma once

#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"

namespace stridewise::suite::specs {

inline Expectation expect_dim_order_copy(const Case& call) {
  const Tensor& self = call.tensor("self");
  if (call.is_none("dim_order") && !self.strides.empty())
    return accept_copy_of(self);  // no order to keep
  const Ints& order = call.is_none("dim_order") ? self.order : call.ints("dim_order");
  if (std::ssize(order) != self.rank()) return refuse("dim_order.length");
  if (!is_permutation(order, self.rank())) return refuse("dim_order.permutation");
  return accept_copy_of(self).in_order(order);
}

inline void draw_dim_order_copy(Draw& draw) {
  const int64_t rank = draw.rank();
  draw.tensor("self", draw.sizes(rank));
  draw.flag("non_blocking");
  if (!draw.maybe(5)) draw.set("dim_order", draw.requested_order(rank));
}

inline Spec dim_order_copy_spec(Schema schema, bool converts) {
  return {
      .schema = std::move(schema),
      .rules = {{"dim_order.length", "dim_order has an entry for each dimension of self"},
                {"dim_order.permutation", "dim_order holds each of 0 to rank - 1 once"}},
      .expect = expect_dim_order_copy,
      .draw = draw_dim_order_copy,
      .also_breaks = {kOutOrder},
      .out_takes = converts ? any_dtype : same_dtype,
      .converts = converts,
      .input_layout_matters = true,
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs

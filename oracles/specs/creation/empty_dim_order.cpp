// _empty_dim_order(size, dim_order): gives the out these sizes, in this layout, and no data.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/dims.h"

namespace stridewise::suite::specs::empty_dim_order {
namespace {

Expectation expect(const Case& call) {
  const Ints& size = call.ints("size");
  const int64_t rank = std::ssize(size);
  const Ints order = call.is_none("dim_order") ? ascending(rank) : call.ints("dim_order");
  if (any_negative(size)) return refuse("size.negative");
  if (std::ssize(order) != rank) return refuse("dim_order.length");
  if (!is_permutation(order, rank)) return refuse("dim_order.permutation");
  return accept(shape_of(size)).in_order(order);
}

void draw(Draw& draw) {
  const int64_t rank = draw.rank();
  draw.set("size", draw.sizes(rank));
  if (!draw.maybe(4)) draw.set("dim_order", draw.requested_order(rank));
}

}  // namespace

Spec spec() {
  return {
      .schema = {"dim_order_ops::_empty_dim_order(int[] size, *, int[]? dim_order=None) -> Tensor",
                 "_empty_dim_order"},
      .rules = {{"size.negative", "each of size is 0 or more"},
                {"dim_order.length", "dim_order has an entry for each of size"},
                {"dim_order.permutation", "dim_order holds each of 0 to rank - 1 once"}},
      .expect = expect,
      .draw = draw,
      .scope = {.rank = 4, .size = 3},
      .deep_scope = {.rank = 5, .size = 3},
      .also_breaks = {kResultRankLimit, kResultSizeLimit, kOutOrder},
      .out_rank = length_of_size,
      .out_takes = any_dtype,
      .can_grow = true,
  };
}

}  // namespace stridewise::suite::specs::empty_dim_order

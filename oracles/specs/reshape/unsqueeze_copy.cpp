// unsqueeze_copy(self, dim): self with a new dimension of size 1 at dim.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/dims.h"

namespace stridewise::suite::specs::unsqueeze_copy {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const auto dim = wrap(call.integer("dim"), self.rank() + 1);
  if (!dim) return refuse("dim.range");
  return accept(with_inserted(shape_of(self.sizes), *dim, 1),
                [&self, dim = *dim](const Index& at) { return element(self, at.without(dim)); });
}

void draw(Draw& draw) {
  draw.enumerate_two_orders();
  const int64_t rank = draw.rank();
  draw.tensor("self", draw.sizes(rank));
  draw.set_dim("dim", rank + 1);
}

}  // namespace

Spec spec() {
  return {
      .schema = "aten::unsqueeze_copy(Tensor self, int dim) -> Tensor",
      .rules = {{"dim.range", "dim is in [-rank - 1, rank]"}},
      .expect = expect,
      .draw = draw,
      .scope = {.rank = 4, .size = 3},
      .deep_scope = {.rank = 5, .size = 3},
      .also_breaks = {kResultRankLimit},
      .out_rank = one_dim_more,
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::unsqueeze_copy

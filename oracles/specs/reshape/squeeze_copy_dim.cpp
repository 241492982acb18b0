// squeeze_copy.dim(self, dim): self without that dimension, if its size is 1.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/dims.h"
#include "oracles/specs/reshape/squeeze.h"

namespace stridewise::suite::specs::squeeze_copy_dim {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const auto dim = wrap_dim(call.integer("dim"), self.rank());
  if (!dim) return refuse("dim.range");
  return accept_squeezed(self, {*dim});
}

void draw(Draw& draw) {
  const int64_t rank = draw.rank();
  draw_squeezable(draw, rank, {draw.set_dim("dim", rank)});
}

}  // namespace

Spec spec() {
  return {
      .schema = "aten::squeeze_copy.dim(Tensor self, int dim) -> Tensor",
      .rules = {kDimInRange},
      .expect = expect,
      .draw = draw,
      .deep_scope = {.rank = 4, .size = 2},
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::squeeze_copy_dim

// t_copy(self): the transpose of a matrix; a vector or a scalar stays as it is.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"

namespace stridewise::suite::specs::t_copy {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  if (self.rank() > 2) return refuse("self.rank");
  if (self.rank() < 2) return accept_copy_of(self);
  return accept({self.sizes[1], self.sizes[0]}, [&self](const Index& at) {
    return element(self, at.with(0, at[1]).with(1, at[0]));
  });
}

void draw(Draw& draw) { draw.tensor("self", draw.sizes(draw.rank())); }

}  // namespace

Spec spec() {
  return {
      .schema = "aten::t_copy(Tensor self) -> Tensor",
      .rules = {{"self.rank", "self has at most two dimensions"}},
      .expect = expect,
      .draw = draw,
      .ranks = {.max = 2},
      .scope = {.rank = 2, .size = 24},
      .deep_scope = {.rank = 2, .size = 70},
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::t_copy

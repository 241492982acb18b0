// copy(self, src, non_blocking): src, broadcast to self's sizes and converted to self's dtype.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/broadcast.h"

namespace stridewise::suite::specs::copy {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const Tensor& src = call.tensor("src");
  if (src.rank() > self.rank()) return refuse("src.rank");
  if (!broadcasts_to(src.sizes, self.sizes)) return refuse("src.sizes");
  return accept_broadcast(src, self.sizes);
}

void draw(Draw& draw) {
  draw.enumerate_two_orders();
  const Ints sizes = draw.sizes(draw.rank());
  draw.tensor("self", sizes);
  draw.tensor("src", draw_broadcastable(draw, sizes));
  draw.flag("non_blocking");
}

}  // namespace

Spec spec() {
  return {
      .name = "copy",
      .parameters = {{"self", Role::Tensor},
                     {"src", Role::Tensor},
                     {"non_blocking", Role::Bool, Argument::of_bool(false)}},
      .rules = {{"src.rank", "src has no more dimensions than self"},
                {"src.sizes", "each size of src is self's or 1, aligned at the last"}},
      .expect = expect,
      .draw = draw,
      .converts = true,
  };
}

}  // namespace stridewise::suite::specs::copy

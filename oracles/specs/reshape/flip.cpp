// flip(self, dims): self, reversed along each of dims.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"

namespace stridewise::suite::specs::flip {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const auto dims = wrap_dims(call.ints("dims"), self.rank());
  if (!dims) return refuse("dims.range");
  if (has_duplicate(*dims)) return refuse("dims.duplicate");
  if (self.rank() == 0) return accept_copy_of(self);

  return accept(shape_of(self.sizes), [&self, dims = *dims](Index at) {
    for (const int64_t dim : dims) at[dim] = self.sizes[dim] - 1 - at[dim];
    return element(self, at);
  });
}

void draw(Draw& draw) {
  const int64_t rank = draw.rank();
  draw.tensor("self", draw.sizes(rank));
  draw.set("dims", draw.either_sign(draw.some_dims(rank), rank));
}

}  // namespace

Spec spec() {
  return {
      .schema = "aten::flip(Tensor self, int[] dims) -> Tensor",
      .rules = {{"dims.range", "each of dims is in [-rank, rank)"},
                {"dims.duplicate", "dims names no dimension twice"}},
      .expect = expect,
      .draw = draw,
      .scope = {.rank = 3, .size = 2},
      .deep_scope = {.rank = 4, .size = 2},
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::flip

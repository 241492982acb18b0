// squeeze_copy.dims(self, dim): self without those of the listed dimensions whose size is 1.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/reshape/squeeze.h"

namespace stridewise::suite::specs::squeeze_copy_dims {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const auto dims = wrap_dims(call.ints("dim"), self.rank());
  if (!dims) return refuse("dim.range");
  if (has_duplicate(*dims)) return refuse("dim.duplicate");
  return accept_squeezed(self, *dims);
}

void draw(Draw& draw) {
  const int64_t rank = draw.rank();
  const Ints dims = draw.some_dims(rank);
  draw_squeezable(draw, rank, dims);
  draw.set("dim", draw.either_sign(dims, rank));
}

}  // namespace

Spec spec() {
  return {
      .schema = "aten::squeeze_copy.dims(Tensor self, int[] dim) -> Tensor",
      .rules = {{"dim.range", "each of dim is in [-rank, rank)"},
                {"dim.duplicate", "dim names no dimension twice"}},
      .expect = expect,
      .draw = draw,
      .scope = {.rank = 3, .size = 2},
      .deep_scope = {.rank = 4, .size = 2},
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::squeeze_copy_dims

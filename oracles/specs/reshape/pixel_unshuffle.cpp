// pixel_unshuffle(self, r): blocks become channels, [..., C, H*r, W*r] to [..., C*r*r, H, W].
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"

namespace stridewise::suite::specs::pixel_unshuffle {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const int64_t r = call.integer("downscale_factor");
  if (self.rank() < 3) return refuse("self.rank");
  if (r <= 0) return refuse("downscale_factor.range");
  const int64_t c = self.rank() - 3, h = c + 1, w = c + 2;
  if (self.sizes[h] % r != 0) return refuse("self.height");
  if (self.sizes[w] % r != 0) return refuse("self.width");

  Shape sizes = shape_of(self.sizes);
  sizes[c] = times(sizes[c], times(r, r));
  sizes[h] /= r;
  sizes[w] /= r;
  return accept(sizes, [=, &self](const Index& at) {
    const int64_t row = at[h] * r + at[c] / r % r;
    const int64_t column = at[w] * r + at[c] % r;
    return element(self, at.with(c, at[c] / r / r).with(h, row).with(w, column));
  });
}

void draw(Draw& draw) {
  draw.enumerate_two_orders();
  Ints sizes = draw.sizes(draw.rank());
  const int64_t r = draw.block_side();
  sizes[sizes.size() - 2] *= r;
  sizes[sizes.size() - 1] *= r;
  draw.tensor("self", sizes);
  draw.set("downscale_factor", r);
}

}  // namespace

Spec spec() {
  return {
      .schema = "aten::pixel_unshuffle(Tensor self, int downscale_factor) -> Tensor",
      .rules = {{"self.rank", "self has at least three dimensions"},
                {"downscale_factor.range", "downscale_factor is 1 or more"},
                {"self.height", "downscale_factor divides the height"},
                {"self.width", "downscale_factor divides the width"}},
      .expect = expect,
      .draw = draw,
      .ranks = {.min = 3},
      .scope = {.rank = 4, .size = 3},
      .deep_scope = {.rank = 5, .size = 4},
      .also_breaks = {kResultSizeLimit},
  };
}

}  // namespace stridewise::suite::specs::pixel_unshuffle

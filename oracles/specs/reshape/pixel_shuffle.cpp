// pixel_shuffle(self, r): channels become blocks, [..., C*r*r, H, W] to [..., C, H*r, W*r].
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"

namespace stridewise::suite::specs::pixel_shuffle {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const int64_t r = call.integer("upscale_factor");
  if (self.rank() < 3) return refuse("self.rank");
  if (r <= 0) return refuse("upscale_factor.range");
  const int64_t c = self.rank() - 3, h = c + 1, w = c + 2;
  if (self.sizes[c] % times(r, r) != 0) return refuse("self.channels");

  Shape sizes = shape_of(self.sizes);
  sizes[c] /= times(r, r);
  sizes[h] *= r;
  sizes[w] *= r;
  return accept(sizes, [=, &self](const Index& at) {
    const int64_t channel = (at[c] * r + at[h] % r) * r + at[w] % r;
    return element(self, at.with(c, channel).with(h, at[h] / r).with(w, at[w] / r));
  });
}

void draw(Draw& draw) {
  draw.enumerate_two_orders();
  Ints sizes = draw.sizes(draw.rank());
  const int64_t r = draw.block_side();
  sizes[sizes.size() - 3] *= r * r;
  draw.tensor("self", sizes);
  draw.set("upscale_factor", r);
}

}  // namespace

Spec spec() {
  return {
      .schema = "aten::pixel_shuffle(Tensor self, int upscale_factor) -> Tensor",
      .rules = {{"self.rank", "self has at least three dimensions"},
                {"upscale_factor.range", "upscale_factor is 1 or more"},
                {"self.channels", "the square of upscale_factor divides the number of channels"}},
      .expect = expect,
      .draw = draw,
      .ranks = {.min = 3},
      .scope = {.rank = 4, .size = 3},
      .deep_scope = {.rank = 5, .size = 4},
      .also_breaks = {kResultSizeLimit},
  };
}

}  // namespace stridewise::suite::specs::pixel_shuffle

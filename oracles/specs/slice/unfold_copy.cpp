// unfold_copy(self, dimension, size, step): the windows of `size` positions along dimension, one
// every step. A new last dimension runs through a window.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/dims.h"

namespace stridewise::suite::specs::unfold_copy {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const auto dim = wrap_dim(call.integer("dimension"), self.rank());
  const int64_t size = call.integer("size");
  const int64_t step = call.integer("step");
  if (!dim) return refuse("dimension.range");
  if (size < 0) return refuse("size.negative");
  if (size > size_at(self.sizes, *dim)) return refuse("size.too_large");
  if (step <= 0) return refuse("step.range");
  if (self.rank() == 0) return accept({size}, [&self](const Index&) { return element(self, {}); });

  Shape sizes = shape_of(self.sizes);
  sizes[*dim] = (sizes[*dim] - size) / step + 1;
  sizes.push_back(size);
  return accept(sizes, [&self, dim = *dim, step](const Index& at) {
    const int64_t last = self.rank();
    return element(self, at.without(last).with(dim, at[dim] * step + at[last]));
  });
}

void draw(Draw& draw) {
  draw.enumerate_two_orders();
  const Ints sizes = draw.sizes(draw.rank());
  draw.tensor("self", sizes);
  const int64_t length = size_at(sizes, draw.set_dim("dimension", std::ssize(sizes)));
  const int64_t step = draw.step(length);
  // Only empty windows can outnumber the positions.
  const int64_t size = draw.breaking(kResultSizeLimit) ? 0 : draw.part(length);
  draw.set("size", std::min(size, step * draw.growth_left()));
  draw.set("step", step);
}

}  // namespace

Spec spec() {
  return {
      .schema = "aten::unfold_copy(Tensor self, int dimension, int size, int step) -> Tensor",
      .rules = {{"dimension.range", "dimension is in [-rank, rank)"},
                {"size.negative", "size is 0 or more"},
                {"size.too_large", "size is at most that of the dimension"},
                {"step.range", "step is 1 or more"}},
      .expect = expect,
      .draw = draw,
      .also_breaks = {kResultRankLimit, kResultSizeLimit},
      .out_rank = one_dim_more,
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::unfold_copy

// expand_copy(self, size, implicit): self broadcast to size, where -1 keeps a size of self's.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/broadcast.h"
#include "oracles/specs/dims.h"

namespace stridewise::suite::specs::expand_copy {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  Ints sizes = call.ints("size");
  const int64_t added = std::ssize(sizes) - self.rank();
  if (added < 0) return refuse("size.too_few");
  for (int64_t dim = 0; dim < self.rank(); ++dim) {
    if (sizes[added + dim] == -1) sizes[added + dim] = self.sizes[dim];
  }
  if (any_negative(sizes)) return refuse("size.negative");
  if (!broadcasts_to(self.sizes, sizes)) return refuse("size.mismatch");
  return accept_broadcast(self, sizes);
}

void draw(Draw& draw) {
  Ints size = draw.sizes(draw.rank());
  const Ints from = draw_broadcastable(draw, size);
  const size_t added = size.size() - from.size();
  for (size_t dim = 0; dim < from.size(); ++dim) {
    if (from[dim] == size[added + dim] && draw.rarely(4)) size[added + dim] = -1;
  }
  draw.tensor("self", from);
  draw.set("size", size);
  draw.flag("implicit");
}

}  // namespace

Spec spec() {
  return {
      .schema = "aten::expand_copy(Tensor self, SymInt[] size, *, bool implicit=False) -> Tensor",
      .rules = {{"size.too_few", "size has at least an entry for each dimension of self"},
                {"size.negative", "each of size is 0 or more, or -1 at a dimension that self has"},
                {"size.mismatch", "size differs from self's sizes only where those are 1"}},
      .expect = expect,
      .draw = draw,
      .scope = {.rank = 3, .size = 2},
      .deep_scope = {.rank = 4, .size = 2},
      .also_breaks = {kResultRankLimit, kResultSizeLimit},
      .out_rank = length_of_size,
      .can_grow = true,
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::expand_copy

// split_copy(self, split_size, dim): self in pieces of split_size along dim; the last may be less.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/dims.h"
#include "oracles/specs/slice/slice.h"

namespace stridewise::suite::specs::split_copy {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const auto dim = wrap(call.integer("dim"), self.rank());
  const int64_t piece = call.integer("split_size");
  if (self.rank() == 0) return refuse("self.rank");
  if (!dim) return refuse("dim.range");
  if (piece < 0) return refuse("split_size.negative");
  const int64_t size = self.sizes[*dim];
  if (piece == 0 && size > 0) return refuse("split_size.zero");

  return accept_each(size == 0 ? 1 : (size - 1) / piece + 1, [&](int64_t i) {
    return sliced(self,
                  {.dim = *dim, .start = i * piece, .count = std::min(piece, size - i * piece)});
  });
}

void draw(Draw& draw) {
  draw.enumerate_two_orders();
  const Ints sizes = draw.sizes(draw.rank());
  draw.tensor("self", sizes);
  const int64_t size = sizes[draw.set_dim("dim", std::ssize(sizes))];
  const int64_t least = (size + kMaxDrawnOuts - 1) / kMaxDrawnOuts;
  draw.set("split_size", draw.maybe(8)
                             ? size + draw.excess(size)
                             : draw.between(least, draw.rarely(2) ? (size + 1) / 2 : size));
}

}  // namespace

Spec spec() {
  return {
      .schema = {"aten::split_copy.Tensor(Tensor self, SymInt split_size, int dim=0) -> Tensor[]",
                 "split_copy"},
      .rules = {kSelfHasDims,
                kDimInRange,
                {"split_size.negative", "split_size is 0 or more"},
                {"split_size.zero", "split_size is 0 only if the dimension is empty"}},
      .expect = expect,
      .draw = draw,
      .ranks = {.min = 1},
      .may_convert_to_outs = true,
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::split_copy

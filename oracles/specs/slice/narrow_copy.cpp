// narrow_copy(self, dim, start, length): length positions along dim, which must all exist.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/dims.h"
#include "oracles/specs/slice/slice.h"

namespace stridewise::suite::specs::narrow_copy {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const auto dim = wrap(call.integer("dim"), self.rank());
  if (self.rank() == 0) return refuse("self.rank");
  if (!dim) return refuse("dim.range");

  const int64_t size = self.sizes[*dim];
  const int64_t length = call.integer("length");
  int64_t start = call.integer("start");
  if (start < -size || start > size) return refuse("start.range");
  if (start < 0) start += size;
  if (length < 0) return refuse("length.negative");
  if (length > size - start) return refuse("length.past_end");
  return accept(sliced(self, {.dim = *dim, .start = start, .count = length}));
}

void draw(Draw& draw) {
  draw.enumerate_two_orders();
  const Ints sizes = draw.sizes(draw.rank());
  draw.tensor("self", sizes);
  const int64_t size = sizes[draw.set_dim("dim", std::ssize(sizes))];
  const int64_t length = draw.part(size);
  const int64_t start = draw.position(0, size - length);
  draw.set("start", start < size && draw.maybe(4) ? start - size : start);
  draw.set("length", length);
}

}  // namespace

Spec spec() {
  return {
      .schema = "aten::narrow_copy(Tensor self, int dim, SymInt start, SymInt length) -> Tensor",
      .rules = {kSelfHasDims,
                kDimInRange,
                {"start.range", "start is in [-size, size]"},
                {"length.negative", "length is 0 or more"},
                {"length.past_end", "start + length is at most the size"}},
      .expect = expect,
      .draw = draw,
      .ranks = {.min = 1},
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::narrow_copy

// repeat(self, repeats): tiles self; extra repeats add leading dimensions.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"

namespace stridewise::suite::specs::repeat {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const Ints& repeats = call.ints("repeats");
  if (std::ssize(repeats) < self.rank()) return refuse("repeats.too_few");
  if (any_negative(repeats)) return refuse("repeats.negative");

  Shape sizes = with_leading_ones(shape_of(self.sizes), std::ssize(repeats));
  for (size_t i = 0; i < sizes.size(); ++i) sizes[i] *= repeats[i];
  return accept(sizes,
                [&self](const Index& at) { return element(self, at.folded_into(self.sizes)); });
}

void draw(Draw& draw) {
  const int64_t rank = draw.rank();
  draw.tensor("self", draw.sizes(rank));
  draw.set("repeats", draw.factors(rank + draw.extra_dims()));
}

}  // namespace

Spec spec() {
  return {
      .schema = "aten::repeat(Tensor self, SymInt[] repeats) -> Tensor",
      .rules = {{"repeats.too_few", "repeats has at least an entry for each dimension of self"},
                {"repeats.negative", "each of repeats is 0 or more"}},
      .expect = expect,
      .draw = draw,
      .scope = {.rank = 2, .size = 3},
      .deep_scope = {.rank = 3, .size = 2},
      .also_breaks = {kResultRankLimit, kResultSizeLimit},
      .out_rank = [](const Case& call) -> int64_t { return std::ssize(call.ints("repeats")); },
      .can_grow = true,
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::repeat

// unbind_copy(self, dim): what lies at each position along dim, without that dimension.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/dims.h"
#include "oracles/specs/slice/select.h"

namespace stridewise::suite::specs::unbind_copy {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const auto dim = wrap(call.integer("dim"), self.rank());
  if (self.rank() == 0) return refuse("self.rank");
  if (!dim) return refuse("dim.range");
  return accept_each(self.sizes[*dim], [&](int64_t i) { return selected(self, *dim, i); });
}

void draw(Draw& draw) {
  Ints sizes = draw.sizes(draw.rank());
  int64_t& count = sizes[draw.set_dim("dim", std::ssize(sizes))];
  if (count > kMaxDrawnOuts) count = draw.list_length();
  draw.tensor("self", sizes);
}

}  // namespace

Spec spec() {
  return {
      .schema = {"aten::unbind_copy.int(Tensor self, int dim=0) -> Tensor[]", "unbind_copy"},
      .rules = {kSelfHasDims, kDimInRange},
      .expect = expect,
      .draw = draw,
      .ranks = {.min = 1},
      .deep_scope = {.rank = 4, .size = 2},
      .out_rank = one_dim_fewer,
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::unbind_copy

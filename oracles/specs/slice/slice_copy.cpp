// slice_copy(self, dim, start, end, step): self[start:end:step] along dim.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/dims.h"
#include "oracles/specs/slice/slice.h"

namespace stridewise::suite::specs::slice_copy {
namespace {

Expectation expect(const Case& call) {
  const Slice slice = slice_of(call);
  if (!slice.broken_rule.empty()) return refuse(slice.broken_rule);
  return accept(sliced(call.tensor("self"), slice));
}

void draw(Draw& draw) { draw_slice(draw); }

}  // namespace

Spec spec() {
  return {
      .schema = {"aten::slice_copy.Tensor(Tensor self, int dim=0, SymInt? start=None, SymInt? "
                 "end=None, SymInt step=1) -> Tensor",
                 "slice_copy"},
      .rules = {kSelfHasDims, kDimInRange, kStepIsPositive},
      .expect = expect,
      .draw = draw,
      .ranks = {.min = 1},
      .scope = {.rank = 2, .size = 3},
      .deep_scope = {.rank = 3, .size = 2},
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::slice_copy

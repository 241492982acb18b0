// select_copy(self, dim, index): what lies at one position along dim, without that dimension.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/dims.h"
#include "oracles/specs/slice/select.h"

namespace stridewise::suite::specs::select_copy {
namespace {

Expectation expect(const Case& call) {
  const auto [broken_rule, dim, index] = selection_of(call);
  if (!broken_rule.empty()) return refuse(broken_rule);
  return accept(selected(call.tensor("self"), dim, index));
}

void draw(Draw& draw) { draw_selection(draw); }

}  // namespace

Spec spec() {
  return {
      .schema = {"aten::select_copy.int(Tensor self, int dim, SymInt index) -> Tensor",
                 "select_copy"},
      .rules = {kSelfHasDims, kDimInRange, kIndexInRange},
      .expect = expect,
      .draw = draw,
      .ranks = {.min = 1},
      .deep_scope = {.rank = 4, .size = 2},
      .out_rank = one_dim_fewer,
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::select_copy

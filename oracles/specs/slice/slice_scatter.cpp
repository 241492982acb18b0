// slice_scatter(self, src, dim, start, end, step): self, with src in the place of
// self[start:end:step] along dim, converted to self's dtype.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/dims.h"
#include "oracles/specs/slice/slice.h"

namespace stridewise::suite::specs::slice_scatter {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const Tensor& src = call.tensor("src");
  const Slice slice = slice_of(call);
  if (!slice.broken_rule.empty()) return refuse(slice.broken_rule);
  if (src.rank() != self.rank()) return refuse("src.rank");
  if (src.sizes != with_replaced(self.sizes, slice.dim, slice.count)) return refuse("src.sizes");

  return accept(shape_of(self.sizes),
                [&self, &src, slice](const Index& at) {
                  const int64_t distance = at[slice.dim] - slice.start;
                  const int64_t steps = distance / slice.step;
                  const bool in_slice =
                      distance >= 0 && distance % slice.step == 0 && steps < slice.count;
                  return in_slice ? element(src, at.with(slice.dim, steps)) : element(self, at);
                })
      .crooked_along(slice.dim);
}

void draw(Draw& draw) {
  draw_slice(draw);
  const Slice slice = slice_of(draw.call());
  draw.tensor("src", with_replaced(draw.call().tensor("self").sizes, slice.dim, slice.count));
}

}  // namespace

Spec spec() {
  return {
      .schema =
          "aten::slice_scatter(Tensor self, Tensor src, int dim=0, SymInt? start=None, SymInt? "
          "end=None, SymInt step=1) -> Tensor",
      .rules = {kSelfHasDims,
                kDimInRange,
                kStepIsPositive,
                {"src.rank", "src has the rank of self"},
                {"src.sizes", "src has the sizes of the slice"}},
      .expect = expect,
      .draw = draw,
      .ranks = {.min = 1},
      .scope = {.rank = 2, .size = 2},
      .deep_scope = {.rank = 3, .size = 2},
      .converts = true,
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::slice_scatter

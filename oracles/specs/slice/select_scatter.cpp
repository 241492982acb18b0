// select_scatter(self, src, dim, index): self, with src at index along dim, in self's dtype.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/dims.h"
#include "oracles/specs/slice/select.h"

namespace stridewise::suite::specs::select_scatter {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const Tensor& src = call.tensor("src");
  const Selection place = selection_of(call);
  if (!place.broken_rule.empty()) return refuse(place.broken_rule);
  if (src.rank() != self.rank() - 1) return refuse("src.rank");
  if (src.sizes != without(self.sizes, place.dim)) return refuse("src.sizes");

  return accept(shape_of(self.sizes),
                [&self, &src, place](const Index& at) {
                  return at[place.dim] == place.index ? element(src, at.without(place.dim))
                                                      : element(self, at);
                })
      .crooked_along(place.dim);
}

void draw(Draw& draw) {
  draw.enumerate_two_orders();
  draw.tensor("src", draw_selection(draw));
}

}  // namespace

Spec spec() {
  return {
      .schema = "aten::select_scatter(Tensor self, Tensor src, int dim, SymInt index) -> Tensor",
      .rules = {kSelfHasDims,
                kDimInRange,
                kIndexInRange,
                {"src.rank", "src has one dimension fewer than self"},
                {"src.sizes", "src has the sizes of self without dim"}},
      .expect = expect,
      .draw = draw,
      .ranks = {.min = 1},
      .converts = true,
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::select_scatter

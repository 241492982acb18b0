// clone(self, memory_format): self, element for element.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/memory_format.h"

namespace stridewise::suite::specs::clone {
namespace {

Expectation expect(const Case& call) {
  return in_memory_format(memory_format_of(call), accept_copy_of(call.tensor("self")));
}

void draw(Draw& draw) {
  const int64_t rank = draw.rank();
  draw.tensor("self", draw.sizes(rank));
  if (draw.rarely(6)) draw.set("memory_format", static_cast<int64_t>(MemoryFormat::Preserve));
  draw_memory_format(draw, rank);
}

}  // namespace

Spec spec() {
  return {
      .schema = "aten::clone(Tensor self, *, MemoryFormat? memory_format=None) -> Tensor",
      .rules = {kFormatFitsRank},
      .expect = expect,
      .draw = draw,
      .also_breaks = {kOutOrder},
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::clone

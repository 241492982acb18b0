// empty(size, memory_format): gives the out these sizes, and no data.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/dims.h"
#include "oracles/specs/memory_format.h"

namespace stridewise::suite::specs::empty {
namespace {

Expectation expect(const Case& call) {
  const MemoryFormat format = memory_format_of(call);
  if (any_negative(call.ints("size"))) return refuse("size.negative");
  if (format == MemoryFormat::Preserve && !call.is_none("memory_format")) {
    return refuse("memory_format.preserve");
  }
  return in_memory_format(format, accept(shape_of(call.ints("size"))));
}

void draw(Draw& draw) {
  const int64_t rank = draw.rank();
  draw.set("size", draw.sizes(rank));
  draw_memory_format(draw, rank);
}

}  // namespace

Spec spec() {
  return {
      .schema = {"aten::empty.memory_format(SymInt[] size, *, MemoryFormat? memory_format=None) -> "
                 "Tensor",
                 "empty"},
      .rules = {{"size.negative", "each of size is 0 or more"},
                {"memory_format.preserve",
                 "memory_format is not preserve_format: there is no input"},
                kFormatFitsRank},
      .expect = expect,
      .draw = draw,
      .scope = {.rank = 4, .size = 3},
      .deep_scope = {.rank = 5, .size = 3},
      .also_breaks = {kResultRankLimit, kResultSizeLimit, kOutOrder},
      .out_rank = length_of_size,
      .out_takes = any_dtype,
      .can_grow = true,
  };
}

}  // namespace stridewise::suite::specs::empty

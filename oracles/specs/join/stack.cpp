// stack(tensors, dim): the tensors side by side, along a new dimension at dim.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/dims.h"
#include "oracles/specs/promotion.h"

namespace stridewise::suite::specs::stack {
namespace {

Expectation expect(const Case& call) {
  const auto tensors = call.tensor_list("tensors");
  if (tensors.empty()) return refuse("tensors.empty");
  const auto dim = wrap(call.integer("dim"), tensors[0].rank() + 1);
  if (!dim) return refuse("dim.range");
  for (const Tensor& tensor : tensors) {
    if (tensor.rank() != tensors[0].rank()) return refuse("tensors.rank");
    if (tensor.sizes != tensors[0].sizes) return refuse("tensors.sizes");
  }
  const auto dtype = common_dtype(tensors);
  if (!dtype) return refuse("tensors.dtype");

  const auto source = [tensors, dim = *dim](const Index& at) {
    return element(tensors[at[dim]], at.without(dim));
  };
  return accept(with_inserted(shape_of(tensors[0].sizes), *dim, std::ssize(tensors)), source)
      .of_dtype(*dtype);
}

void draw(Draw& draw) {
  draw.enumerate_two_orders();
  const Ints sizes = draw.sizes(draw.rank());
  draw.tensors("tensors", std::vector(draw.list_length(), sizes));
  draw.set_dim("dim", std::ssize(sizes) + 1);
}

}  // namespace

Spec spec() {
  return {
      .schema = "aten::stack(Tensor[] tensors, int dim=0) -> Tensor",
      .rules = {kSomeTensors,
                {"dim.range", "dim is in [-rank - 1, rank]"},
                {"tensors.rank", "tensors have one rank"},
                {"tensors.sizes", "tensors have the same sizes"},
                kDtypesPromote},
      .expect = expect,
      .draw = draw,
      .also_breaks = {kResultRankLimit},
      .out_rank = one_dim_more,
      .out_takes = can_cast,
      .converts = true,
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::stack

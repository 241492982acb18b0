// permute_copy(self, dims): dimension i of the result is dimension dims[i] of self.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"

namespace stridewise::suite::specs::permute_copy {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  if (std::ssize(call.ints("dims")) != self.rank()) return refuse("dims.length");
  const auto dims = wrap_dims(call.ints("dims"), self.rank());
  if (!dims) return refuse("dims.range");
  if (has_duplicate(*dims)) return refuse("dims.duplicate");

  Shape sizes;
  for (const int64_t dim : *dims) sizes.push_back(self.sizes[dim]);
  return accept(sizes, [&self, dims = *dims](const Index& at) {
    Index from(self.rank());
    for (int64_t i = 0; i < at.rank(); ++i) from[dims[i]] = at[i];
    return element(self, from);
  });
}

void draw(Draw& draw) {
  const int64_t rank = draw.rank();
  draw.tensor("self", draw.sizes(rank));
  draw.set("dims", draw.either_sign(draw.permutation(rank), rank));
}

}  // namespace

Spec spec() {
  return {
      .schema = "aten::permute_copy(Tensor self, int[] dims) -> Tensor",
      .rules = {{"dims.length", "dims has an entry for each dimension of self"},
                {"dims.range", "each of dims is in [-rank, rank)"},
                {"dims.duplicate", "dims names no dimension twice"}},
      .expect = expect,
      .draw = draw,
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::permute_copy

// transpose_copy(self, dim0, dim1): self with two dimensions swapped.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"

namespace stridewise::suite::specs::transpose_copy {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const auto dim0 = wrap_dim(call.integer("dim0"), self.rank());
  const auto dim1 = wrap_dim(call.integer("dim1"), self.rank());
  if (!dim0) return refuse("dim0.range");
  if (!dim1) return refuse("dim1.range");
  if (dim0 == dim1) return accept_copy_of(self);

  Shape sizes = shape_of(self.sizes);
  std::swap(sizes[*dim0], sizes[*dim1]);
  return accept(sizes, [&self, a = *dim0, b = *dim1](const Index& at) {
    return element(self, at.with(a, at[b]).with(b, at[a]));
  });
}

void draw(Draw& draw) {
  const int64_t rank = draw.rank();
  draw.tensor("self", draw.sizes(rank));
  draw.set_dim("dim0", rank);
  draw.set_dim("dim1", rank);
}

}  // namespace

Spec spec() {
  return {
      .schema = {"aten::transpose_copy.int(Tensor self, int dim0, int dim1) -> Tensor",
                 "transpose_copy"},
      .rules = {{"dim0.range", "dim0 is in [-rank, rank)"},
                {"dim1.range", "dim1 is in [-rank, rank)"}},
      .expect = expect,
      .draw = draw,
      .scope = {.rank = 3, .size = 2},
      .deep_scope = {.rank = 4, .size = 2},
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::transpose_copy

// diagonal_copy(self, offset, dim1, dim2): the elements whose position along dim2 is that along
// dim1 plus offset. The two dimensions give way to one, which comes last.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/dims.h"

namespace stridewise::suite::specs::diagonal_copy {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const auto dim1 = wrap_dim(call.integer("dim1"), self.rank());
  const auto dim2 = wrap_dim(call.integer("dim2"), self.rank());
  if (!dim1) return refuse("dim1.range");
  if (!dim2) return refuse("dim2.range");
  if (dim1 == dim2) return refuse("dim2.duplicate");

  const Wide offset = call.integer("offset");
  const Wide start1 = std::max<Wide>(-offset, 0);
  const Wide start2 = std::max<Wide>(offset, 0);
  const Wide length = std::min(self.sizes[*dim1] - start1, self.sizes[*dim2] - start2);
  const int64_t low = std::min(*dim1, *dim2), high = std::max(*dim1, *dim2);
  Shape sizes = without(without(shape_of(self.sizes), high), low);
  sizes.push_back(std::max<Wide>(length, 0));
  return accept(sizes, [=, &self](const Index& at) {
    const int64_t last = at.rank() - 1;
    Index from = at.without(last).with_inserted(low, 0).with_inserted(high, 0);
    from[*dim1] = wrapped(start1 + at[last]);
    from[*dim2] = wrapped(start2 + at[last]);
    return element(self, from);
  });
}

void draw(Draw& draw) {
  const int64_t rank = draw.rank();
  const Ints sizes = draw.sizes(rank);
  const int64_t dim1 = draw.set_dim("dim1", rank);
  int64_t dim2 = (dim1 + draw.between(1, rank - 1)) % rank;
  // Strides can pass the limit only if the diagonal takes in the empty dimension.
  const int64_t smallest = std::ranges::min_element(sizes) - sizes.begin();
  if (draw.breaking(kResultStrideLimit) && smallest != dim1) dim2 = smallest;
  draw.tensor("self", sizes);
  draw.set("dim2", draw.either_sign(dim2, rank));
  if (draw.rarely(4)) return;
  int64_t offset = draw.between(-sizes[dim1], sizes[dim2]);
  if (draw.rarely(2)) offset /= 2;  // the ends of that range give empty diagonals
  draw.set("offset", offset);
}

}  // namespace

Spec spec() {
  return {
      .schema = "aten::diagonal_copy(Tensor self, int offset=0, int dim1=0, int dim2=1) -> Tensor",
      .rules = {{"dim1.range", "dim1 is in [-rank, rank)"},
                {"dim2.range", "dim2 is in [-rank, rank)"},
                {"dim2.duplicate", "dim1 and dim2 name different dimensions"}},
      .expect = expect,
      .draw = draw,
      .ranks = {.min = 2},
      .scope = {.rank = 3, .size = 2},
      .deep_scope = {.rank = 4, .size = 2},
      .out_rank = one_dim_fewer,
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::diagonal_copy

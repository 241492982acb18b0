// index_select(self, dim, index): position i along dim holds what self has at position index[i].
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/dims.h"
#include "oracles/specs/index/index_tensor.h"

namespace stridewise::suite::specs::index_select {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const Tensor& index = call.tensor("index");
  const auto dim = wrap_dim(call.integer("dim"), self.rank());
  if (!dim) return refuse("dim.range");
  if (!has_index_dtype(index)) return refuse("index.dtype");
  if (index.rank() > 1) return refuse("index.rank");
  if (self.rank() == 0 && index.numel() != 1) return refuse("self.scalar");
  if (!all_values_below(index, size_at(self.sizes, *dim))) return refuse("index.range");
  if (self.rank() == 0) return accept_copy_of(self);

  return accept(with_replaced(shape_of(self.sizes), *dim, index.numel()),
                [&self, &index, dim = *dim](const Index& at) {
                  return element(self, at.with(dim, index_at(index, at[dim], self.sizes[dim])));
                })
      .crooked_along(*dim);
}

void draw(Draw& draw) {
  draw.enumerate_two_orders();
  const Ints sizes = draw.sizes(draw.rank());
  draw.tensor("self", sizes);
  const int64_t size = size_at(sizes, draw.set_dim("dim", std::ssize(sizes)));
  Ints count = sizes.empty() ? Ints{1} : Ints{draw.index_count(size)};
  if (count[0] == 1 && draw.maybe(3)) count.clear();
  draw.index_tensor("index", count, size);
}

}  // namespace

Spec spec() {
  return {
      .schema = "aten::index_select(Tensor self, int dim, Tensor index) -> Tensor",
      .rules = {kDimInRange,
                kIndexDtype,
                {"index.rank", "index has at most one dimension"},
                {"self.scalar", "a self of rank 0 goes with exactly one index"},
                kIndexValues},
      .expect = expect,
      .draw = draw,
      .index_bound = size_along_dim,
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::index_select

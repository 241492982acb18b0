// gather(self, dim, index, sparse_grad): each element comes from its own place in self, except that
// index, at that place, gives the position along dim.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/dims.h"
#include "oracles/specs/index/index_tensor.h"

namespace stridewise::suite::specs::gather {
namespace {

// Rank 0 counts as sizes [1], for both tensors.
std::string_view index_fault(const Tensor& self, int64_t dim, const Tensor& index) {
  const Ints bounds = with_leading_ones(self.sizes, 1);
  const Ints sizes = with_leading_ones(index.sizes, 1);
  if (!has_index_dtype(index)) return "index.dtype";
  if (sizes.size() != bounds.size()) return "index.rank";
  for (int64_t other = 0; other < std::ssize(sizes); ++other) {
    if (other != dim && sizes[other] > bounds[other]) return "index.sizes";
  }
  return all_values_below(index, bounds[dim]) ? "" : "index.range";
}

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const Tensor& index = call.tensor("index");
  const auto dim = wrap_dim(call.integer("dim"), self.rank());
  if (!dim) return refuse("dim.range");
  // PyTorch checks nothing about an index that is empty.
  const std::string_view fault = index_fault(self, *dim, index);
  if (!fault.empty() && index.numel() > 0) return refuse(fault);

  const auto source = [&self, &index, dim = *dim](const Index& at) {
    const int64_t position = index_at(index, at.position_in(index.sizes), size_at(self.sizes, dim));
    Index from(self.rank());
    for (int64_t i = 0; i < self.rank(); ++i) from[i] = i == dim ? position : at[i];
    return element(self, from);
  };
  return accept(shape_of(index.sizes), source).or_refuse_if(!fault.empty(), fault);
}

void draw(Draw& draw) {
  const Ints sizes = draw.sizes(draw.rank());
  draw.tensor("self", sizes);
  const int64_t dim = draw.set_dim("dim", std::ssize(sizes));
  Ints counts = draw.index_sizes(with_leading_ones(sizes, 1), dim);
  if (counts == Ints{1} && draw.maybe()) counts.clear();
  draw.index_tensor("index", counts, size_at(sizes, dim));
  draw.flag("sparse_grad");
}

}  // namespace

Spec spec() {
  return {
      .schema =
          "aten::gather(Tensor self, int dim, Tensor index, *, bool sparse_grad=False) -> Tensor",
      .rules = {kDimInRange,
                kIndexDtype,
                {"index.rank", "index has the rank of self"},
                {"index.sizes", "index is no larger than self, except along dim"},
                kIndexValues},
      .expect = expect,
      .draw = draw,
      .scope = {.rank = 2, .size = 3},
      .deep_scope = {.rank = 3, .size = 2},
      .out_rank = [](const Case& call) { return call.tensor("index").rank(); },
      .index_bound = size_along_dim,
  };
}

}  // namespace stridewise::suite::specs::gather

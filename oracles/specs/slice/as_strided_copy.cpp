// as_strided_copy(self, size, stride, storage_offset): the element at an index is the one that lies
// in self's storage at storage_offset + sum(index * stride).
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/dims.h"

namespace stridewise::suite::specs::as_strided_copy {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const Ints& size = call.ints("size");
  const Ints& stride = call.ints("stride");
  const int64_t first = call.is_none("storage_offset") ? 0 : call.integer("storage_offset");
  if (stride.size() != size.size()) return refuse("stride.length");
  if (any_negative(size)) return refuse("size.negative");
  if (any_negative(stride)) return refuse("stride.negative");
  if (first < 0) return refuse("storage_offset.negative");

  Wide last = first;
  for (size_t dim = 0; dim < size.size(); ++dim) last += times(size[dim] - 1, stride[dim]);
  if (product(size) > 0 && last >= self.numel()) return refuse("storage.bounds");
  return accept(shape_of(size), [&self, &stride, first](const Index& at) {
    int64_t offset = first;
    for (int64_t dim = 0; dim < at.rank(); ++dim) offset += at[dim] * stride[dim];
    return element(self, Index::at_offset(offset, self.sizes, self.order));
  });
}

void draw(Draw& draw) {
  draw.tensor("self", draw.sizes(draw.rank()));
  const Tensor& self = draw.call().tensor("self");
  Ints size;
  Ints stride;
  int64_t room = std::max<int64_t>(wrapped(self.numel()) - 1, 0);
  if (draw.rarely(2)) {
    // A box cut from self, with its dimensions in any order.
    const Ints own = strides_of(self.sizes, self.order);
    for (const int64_t dim : draw.permutation(self.rank())) {
      size.push_back(draw.part(self.sizes[dim]));
      stride.push_back(own[dim]);
      if (room > 0 && size.back() > 0) room -= (size.back() - 1) * stride.back();
    }
  } else {
    size = draw.sizes(draw.rank_from(self.numel() == 0 ? 1 : 0));
    if (self.numel() == 0 && !contains(size, 0)) size.front() = 0;
    for (const int64_t count : size) {
      stride.push_back(count > 1 ? draw.position(0, room / (count - 1)) : draw.step(room));
      if (count > 1) room -= (count - 1) * stride.back();
    }
  }
  // Only along a stride of 0 can a size be huge and the result still lie within the storage.
  if (draw.breaking(kResultSizeLimit)) std::ranges::fill(stride, 0);
  draw.set("size", size);
  draw.set("stride", stride);
  if (!draw.rarely(4)) draw.set("storage_offset", draw.position(0, room));
}

}  // namespace

Spec spec() {
  return {
      .schema =
          "aten::as_strided_copy(Tensor self, SymInt[] size, SymInt[] stride, SymInt? "
          "storage_offset=None) -> Tensor",
      .rules = {{"stride.length", "stride has an entry for each of size"},
                {"size.negative", "each of size is 0 or more"},
                {"stride.negative", "each of stride is 0 or more"},
                {"storage_offset.negative", "storage_offset is 0 or more"},
                {"storage.bounds", "every element of the result lies within self's storage"}},
      .expect = expect,
      .draw = draw,
      .scope = {.rank = 2, .size = 2},
      .deep_scope = {.rank = 3, .size = 2},
      .also_breaks = {kResultRankLimit, kResultSizeLimit},
      .out_rank = length_of_size,
      .input_layout_matters = true,
      .reads_storage = true,
      .can_grow = true,
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::as_strided_copy

// view_copy(self, size): self's elements in row-major order, under other sizes; -1 is inferred.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/dims.h"

namespace stridewise::suite::specs::view_copy {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  Shape sizes = shape_of(call.ints("size"));
  if (std::ranges::any_of(sizes, [](Wide size) { return size < -1; }))
    return refuse("size.negative");
  if (std::ranges::count(sizes, -1) > 1) return refuse("size.inferred_twice");
  if (const auto inferred = std::ranges::find(sizes, -1); inferred != sizes.end()) {
    const Wide others = -product(sizes);
    if (others == 0) return refuse("size.ambiguous");
    *inferred = self.numel() / others;
  }
  if (product(sizes) != self.numel()) return refuse("size.count");

  return accept(sizes, [&self, sizes](const Index& at) {
    return element(self, Index::at_position(at.position_in(sizes), self.sizes));
  });
}

int64_t draw_divisor(Draw& draw, int64_t count) {
  Ints divisors;
  for (int64_t divisor = 1; divisor * divisor <= count; ++divisor) {
    if (count % divisor != 0) continue;
    divisors.push_back(divisor);
    if (divisor * divisor < count) divisors.push_back(count / divisor);
  }
  return draw.one_of(divisors);
}

// Any sizes with `count` elements.
Ints draw_factoring(Draw& draw, int64_t count) {
  Ints sizes(draw.rank_from(count == 1 ? 0 : 1));
  if (count == 0) {
    sizes = draw.sizes(std::ssize(sizes));
    return contains(sizes, 0) ? sizes : with_replaced(sizes, 0, 0);
  }
  for (int64_t& size : sizes) {
    size = &size == &sizes.back() ? count : draw_divisor(draw, count);
    count /= size;
  }
  return sizes;
}

// The views that models take: one dimension split in two, or two neighbours merged.
Ints draw_regrouping(Draw& draw, Ints sizes) {
  const int64_t dim = draw.dim(std::ssize(sizes));
  if (dim > 0 && draw.maybe()) {
    sizes[dim - 1] *= sizes[dim];
    return without(sizes, dim);
  }
  const int64_t outer = draw_divisor(draw, sizes[dim]);
  sizes[dim] /= outer;
  return with_inserted(sizes, dim, outer);
}

void draw(Draw& draw) {
  const Ints from = draw.sizes(draw.rank());
  const int64_t count = wrapped(product(from));
  draw.tensor("self", from);

  Ints size(from.rbegin(), from.rend());
  if (count > 1 && draw.rarely(2)) {
    size = draw_regrouping(draw, from);
  } else if (count > 0 || draw.rarely(2)) {
    size = draw_factoring(draw, count);
  }
  if (!size.empty() && draw.rarely(3)) {
    const int64_t dim = draw.dim(std::ssize(size));
    if (product(without(size, dim)) != 0) size[dim] = -1;
  }
  draw.set("size", size);
}

}  // namespace

Spec spec() {
  return {
      .schema = "aten::view_copy(Tensor self, SymInt[] size) -> Tensor",
      .rules = {{"size.negative", "each of size is -1 or more"},
                {"size.inferred_twice", "at most one of size is -1"},
                {"size.ambiguous", "a -1 in size does not stand beside a 0"},
                {"size.count", "size has as many elements as self"}},
      .expect = expect,
      .draw = draw,
      .scope = {.rank = 3, .size = 2},
      .deep_scope = {.rank = 4, .size = 2},
      .also_breaks = {kResultRankLimit, kResultSizeLimit},
      .out_rank = length_of_size,
  };
}

}  // namespace stridewise::suite::specs::view_copy

// split_with_sizes_copy(self, split_sizes, dim): self in pieces of these sizes along dim.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/dims.h"
#include "oracles/specs/slice/slice.h"

namespace stridewise::suite::specs::split_with_sizes_copy {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const auto dim = wrap(call.integer("dim"), self.rank());
  const Ints& pieces = call.ints("split_sizes");
  if (self.rank() == 0) return refuse("self.rank");
  if (!dim) return refuse("dim.range");
  if (any_negative(pieces)) return refuse("split_sizes.negative");

  Shape starts{0};
  for (const int64_t piece : pieces) starts.push_back(starts.back() + piece);
  if (starts.back() != self.sizes[*dim]) return refuse("split_sizes.sum");
  return accept_each(std::ssize(pieces), [&](int64_t i) {
    return sliced(self, {.dim = *dim, .start = wrapped(starts[i]), .count = pieces[i]});
  });
}

void draw(Draw& draw) {
  draw.enumerate_two_orders();
  const Ints sizes = draw.sizes(draw.rank());
  draw.tensor("self", sizes);
  int64_t left = sizes[draw.set_dim("dim", std::ssize(sizes))];
  Ints pieces(left == 0 && draw.maybe(3) ? 0 : draw.list_length());
  if (draw.rarely(2) && std::ssize(pieces) > left) pieces.resize(left);  // or most would be empty
  for (int64_t to_come = std::ssize(pieces) - 1; int64_t& piece : pieces) {
    // Leave a position for each piece to come, where there are enough.
    piece = to_come == 0
                ? left
                : draw.part(left > to_come && !draw.is_exhaustive() ? left - to_come : left);
    left -= piece;
    --to_come;
  }
  if (draw.rarely(2)) std::ranges::reverse(pieces);
  draw.set("split_sizes", pieces);
}

}  // namespace

Spec spec() {
  return {
      .schema =
          "aten::split_with_sizes_copy(Tensor self, SymInt[] split_sizes, int dim=0) -> Tensor[]",
      .rules = {kSelfHasDims,
                kDimInRange,
                {"split_sizes.negative", "each of split_sizes is 0 or more"},
                {"split_sizes.sum", "split_sizes add up to the size of the dimension"}},
      .expect = expect,
      .draw = draw,
      .ranks = {.min = 1},
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::split_with_sizes_copy

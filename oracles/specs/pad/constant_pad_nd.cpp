// constant_pad_nd(self, pad, value): self, cropped by the negative pads and framed with value.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/fill_value.h"
#include "oracles/specs/pad/padding.h"

namespace stridewise::suite::specs::constant_pad_nd {
namespace {

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const Ints& list = call.ints("pad");
  if (list.size() % 2 != 0) return refuse("pad.odd");
  if (std::ssize(list) > 2 * self.rank()) return refuse("pad.too_many");
  const std::vector<Pad> pads = pads_of(list, self.rank());
  for (const Pad& pad : pads) {
    const Wide cropped = -std::min<Wide>(pad.before, 0) - std::min<Wide>(pad.after, 0);
    if (cropped > self.sizes[pad.dim]) return refuse("pad.crop");
  }

  const Shape sizes = padded_sizes(self, pads);
  const Number value = number_of(call.argument("value"));
  const bool overflows = !fits(value, self.dtype);
  const bool fills = std::ranges::any_of(list, [](int64_t amount) { return amount > 0; });
  if (overflows && fills && !may_go_unchecked(value, self.dtype, product(sizes)))
    return refuse("value.range");
  const auto source = [&self, pads](Index at) {
    for (const Pad& pad : pads) {
      at[pad.dim] -= wrapped(pad.before);
      if (at[pad.dim] < 0 || at[pad.dim] >= self.sizes[pad.dim]) return fill_value();
    }
    return element(self, at);
  };
  return accept(sizes, source).filled_with(value).or_refuse_if(overflows, "value.range");
}

void draw(Draw& draw) {
  const int64_t rank = draw.rank();
  const Ints sizes = draw.sizes(rank);
  Ints list;
  for (int64_t dim = rank - 1, last = rank - draw.part(rank); dim >= last; --dim) {
    const int64_t before = draw.pad(sizes[dim], -sizes[dim]);
    list.push_back(before);
    list.push_back(draw.pad(sizes[dim], -sizes[dim] - std::min<int64_t>(before, 0)));
  }
  const Argument value = draw.scalar();
  draw.tensor("self", sizes);
  draw.set("pad", list);
  draw.set("value", fits(number_of(value), draw.dtype()) ? value : Argument::of_int(1));
}

}  // namespace

Spec spec() {
  return {
      .schema = "aten::constant_pad_nd(Tensor self, SymInt[] pad, Scalar value=0) -> Tensor",
      .rules = {{"pad.odd", "pad holds whole pairs"},
                {"pad.too_many", "pad has at most a pair for each dimension of self"},
                {"pad.crop", "negative pads take away no more than a dimension has"},
                {"value.range", "value is within the range of self's dtype"}},
      .expect = expect,
      .draw = draw,
      .scope = {.rank = 2, .size = 2},
      .deep_scope = {.rank = 3, .size = 2},
      .also_breaks = {kResultSizeLimit},
      .can_grow = true,
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::constant_pad_nd

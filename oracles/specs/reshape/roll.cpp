// roll(self, shifts, dims): moves elements shifts[i] places along dims[i], around the end. Without
// dims, it rolls all the elements as one row.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"

namespace stridewise::suite::specs::roll {
namespace {

// The position from which a shift brings an element to `position`.
int64_t origin(int64_t position, int64_t shift, int64_t size) {
  return (position - shift % size + size) % size;
}

Expectation expect(const Case& call) {
  const Tensor& self = call.tensor("self");
  const Ints& shifts = call.ints("shifts");
  const Ints& named = call.ints("dims");
  if (shifts.empty()) return refuse("shifts.empty");
  if (shifts.size() != std::max<size_t>(named.size(), 1)) return refuse("shifts.length");
  if (named.empty()) {
    return accept(shape_of(self.sizes), [&self, shift = shifts[0]](const Index& at) {
      const int64_t from = origin(at.position_in(self.sizes), shift, wrapped(self.numel()));
      return element(self, Index::at_position(from, self.sizes));
    });
  }

  const auto dims = wrap_dims(named, self.rank());
  // PyTorch returns an empty tensor before it has looked at dims.
  if (self.numel() == 0) return accept_copy_of(self).or_refuse_if(!dims, "dims.range");
  if (!dims || self.rank() == 0) return refuse("dims.range");
  return accept(shape_of(self.sizes), [&self, &shifts, dims = *dims](Index at) {
    for (size_t i = 0; i < dims.size(); ++i) {
      at[dims[i]] = origin(at[dims[i]], shifts[i], self.sizes[dims[i]]);
    }
    return element(self, at);
  });
}

int64_t draw_shift(Draw& draw, int64_t size) {
  if (!draw.rarely(5)) return draw.between(-size, size);
  const int64_t far = size + draw.excess(size);
  return draw.maybe() ? -far : far;
}

void draw(Draw& draw) {
  const int64_t rank = draw.rank();
  const Ints sizes = draw.sizes(rank);
  draw.tensor("self", sizes);
  if (rank == 0 || draw.maybe(5)) {
    return draw.set("shifts", Ints{draw_shift(draw, wrapped(product(sizes)))});
  }
  // A dimension may be named twice, and then its shifts add up.
  Ints dims(draw.between(1, draw.rarely(4) ? rank + 1 : rank));
  Ints shifts;
  for (int64_t& dim : dims) {
    dim = draw.dim(rank);
    shifts.push_back(draw_shift(draw, sizes[dim]));
  }
  draw.set("shifts", shifts);
  draw.set("dims", draw.either_sign(dims, rank));
}

}  // namespace

Spec spec() {
  return {
      .schema = "aten::roll(Tensor self, SymInt[1] shifts, int[1] dims=[]) -> Tensor",
      .rules = {{"shifts.empty", "shifts has at least one entry"},
                {"shifts.length",
                 "shifts has an entry for each of dims, or just one if there are no dims"},
                {"dims.range", "each of dims is in [-rank, rank)"}},
      .expect = expect,
      .draw = draw,
      .scope = {.rank = 2, .size = 3},
      .deep_scope = {.rank = 3, .size = 2},
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::roll

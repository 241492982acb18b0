// A run of evenly spaced positions along one dimension, and the arguments that name one.
#pragma once

#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"

namespace stridewise::suite::specs {

struct Slice {
  std::string_view broken_rule;  // if not empty, the rest means nothing
  int64_t dim = 0;
  int64_t start = 0;
  int64_t count = 0;
  int64_t step = 1;
};

inline Result sliced(const Tensor& self, const Slice& slice) {
  return {with_replaced(shape_of(self.sizes), slice.dim, slice.count),
          [&self, slice](const Index& at) {
            return element(self, at.with(slice.dim, slice.start + at[slice.dim] * slice.step));
          }};
}

inline constexpr Rule kStepIsPositive{"step.range", "step is 1 or more"};

// Reads dim, start, end and step as Python does: a negative bound counts from the end, and a bound
// outside the dimension moves to its edge.
inline Slice slice_of(const Case& call) {
  const Tensor& self = call.tensor("self");
  const auto dim = wrap(call.integer("dim"), self.rank());
  const int64_t step = call.integer("step");
  if (self.rank() == 0) return {"self.rank"};
  if (!dim) return {"dim.range"};
  if (step <= 0) return {"step.range"};

  const int64_t size = self.sizes[*dim];
  const auto bound = [&](std::string_view name, int64_t if_none) {
    const int64_t value = call.is_none(name) ? if_none : call.integer(name);
    return std::clamp<int64_t>(value < 0 ? value + size : value, 0, size);
  };
  const int64_t start = bound("start", 0);
  const int64_t end = bound("end", size);
  return {.dim = *dim,
          .start = start,
          .count = end > start ? (end - start - 1) / step + 1 : 0,
          .step = step};
}

// One of the ways to write a bound at `position`: plainly, from the end, or past the edge.
inline int64_t draw_bound(Draw& draw, int64_t position, int64_t size) {
  if (position == size && draw.maybe(3)) return size + draw.excess(size);
  if (position == 0 && draw.maybe(5)) return -size - draw.excess(size);
  return position < size && draw.maybe(3) ? position - size : position;
}

// Draws self, dim, start, end and step.
inline void draw_slice(Draw& draw) {
  const Ints sizes = draw.sizes(draw.rank());
  draw.tensor("self", sizes);
  const int64_t size = sizes[draw.set_dim("dim", std::ssize(sizes))];
  const int64_t length = draw.part(size);
  int64_t start = draw.position(0, size - length);
  int64_t end = start + length;
  if (length > 0 && draw.maybe(16)) std::swap(start, end);
  if (start != 0 || !draw.rarely(4)) draw.set("start", draw_bound(draw, start, size));
  if (end != size || !draw.rarely(4)) draw.set("end", draw_bound(draw, end, size));
  draw.set("step", draw.step(size));
}

}  // namespace stridewise::suite::specs

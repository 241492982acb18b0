// The six operators that pad the last one, two or three dimensions with self's own elements.
// Before those come the channels, and before the channels an optional batch.
#pragma once

#include "oracles/draw/draw.h"
#include "oracles/specs/pad/padding.h"

namespace stridewise::suite::specs {

enum class Edge { Reflection, Replication };

// The position that stands in for `position`, which may lie outside 0 .. size - 1.
inline int64_t inside(Edge edge, Wide position, int64_t size) {
  const int64_t last = size - 1;
  if (edge == Edge::Replication) return wrapped(std::clamp<Wide>(position, 0, last));
  return wrapped(position > last ? 2 * Wide{last} - position : magnitude(position));
}

inline Expectation expect_edge_pad(const Case& call, Edge edge, int64_t padded) {
  const Tensor& self = call.tensor("self");
  const int64_t batch_dims = self.rank() - padded - 1;
  if (std::ssize(call.ints("padding")) != 2 * padded) return refuse("padding.length");
  if (batch_dims != 0 && batch_dims != 1) return refuse("self.rank");
  if (contains(std::span(self.sizes).subspan(batch_dims), 0)) return refuse("self.empty");

  const std::vector<Pad> pads = pads_of(call.ints("padding"), self.rank());
  const Shape sizes = padded_sizes(self, pads);
  int64_t emptied = 0;
  for (const Pad& pad : pads) {
    if (edge == Edge::Reflection && std::max(pad.before, pad.after) >= self.sizes[pad.dim]) {
      return refuse("padding.too_large");
    }
    if (sizes[pad.dim] == 0) ++emptied;
  }
  // PyTorch means to refuse an emptied dimension, but its reflections notice only when all are.
  const bool noticed = edge == Edge::Reflection ? emptied == padded : emptied > 0;
  if (noticed || any_negative(sizes)) return refuse("padding.crop");

  const auto source = [&self, edge, pads](Index at) {
    for (const Pad& pad : pads)
      at[pad.dim] = inside(edge, at[pad.dim] - pad.before, self.sizes[pad.dim]);
    return element(self, at);
  };
  return accept(sizes, source).or_refuse_if(emptied > 0, "padding.crop");
}

inline void draw_edge_pad(Draw& draw, Edge edge, int64_t padded) {
  draw.enumerate_two_orders();
  const int64_t rank = draw.rank();
  const Ints dims = ascending(rank);
  const Ints sizes = draw.sizes_not_empty_at(rank, {dims.end() - padded - 1, dims.end()});
  Ints list;
  for (int64_t dim = rank - 1; dim >= rank - padded; --dim) {
    const int64_t size = sizes[dim];
    const int64_t most = edge == Edge::Reflection ? size - 1 : INT32_MAX;
    // One end may lose more than all of self, if the other makes up for it.
    const int64_t least = 1 - size - (draw.rarely(4) ? std::min(most, size + 1) : 0);
    const int64_t before = draw.pad(size, least, most);
    list.push_back(before);
    // The rule turns on how many dimensions are emptied at once.
    const bool empties = draw.breaking("padding.crop") && !draw.maybe(3);
    list.push_back(empties ? -size - before - int64_t{draw.maybe(4)}
                           : draw.pad(size, std::max(least, 1 - size - before), most));
  }
  draw.tensor("self", sizes);
  draw.set("padding", list);
}

template <Edge kEdge, int64_t kPadded>
Spec edge_pad_spec(const char* schema) {
  Spec spec{
      .schema = schema,
      .rules = {{"padding.length", "padding has a pair for each padded dimension"},
                {"self.rank", "self has channels, the padded dimensions and at most a batch"},
                {"self.empty", "no size of self but the batch's is 0"},
                {"padding.crop", "each padded dimension is left with a size of 1 or more"}},
      .expect = [](const Case& call) { return expect_edge_pad(call, kEdge, kPadded); },
      .draw = [](Draw& draw) { draw_edge_pad(draw, kEdge, kPadded); },
      .ranks = {.min = kPadded + 1, .max = kPadded + 2},
      .scope = {.rank = kPadded == 1 ? 3 : 4, .size = kPadded == 1 ? 4 : 2},
      .deep_scope = {.rank = kPadded + 2, .size = std::array{6, 3, 2}[kPadded - 1]},
      .also_breaks = {kResultSizeLimit},
      .can_grow = kEdge == Edge::Replication,
      .has_straight_runs = true,
  };
  if (kEdge == Edge::Reflection) {
    spec.rules.push_back({"padding.too_large", "each pad is less than the size of its dimension"});
  }
  return spec;
}

}  // namespace stridewise::suite::specs

// masked_select and masked_scatter: the places where a mask is true, in row-major order, are read
// into a vector or written from one. self and mask broadcast to each other.
#include <memory>

#include "oracles/specs/broadcast.h"
#include "oracles/specs/readable.h"

namespace stridewise::suite::specs::masking {
namespace {

constexpr Rule kMaskIsBool{"mask.dtype", "mask is bool"};
constexpr Rule kMaskBroadcasts{"mask.sizes", "self and mask broadcast to common sizes"};
constexpr Rule kSourceDtype{"source.dtype", "source has the dtype of self"};
constexpr Rule kSourceSuffices{"source.count", "source has an element for each true of the mask"};

constexpr int64_t kMask = 1;  // among the inputs
constexpr int64_t kMostDrawnTruths = 1 << 17;

// The trues of a mask that is broadcast, in row-major order. Only those of the mask itself are
// listed, so the sizes may be vast.
class Trues {
 public:
  Trues(const Case& call, Ints sizes)
      : sizes_(std::move(sizes)),
        own_sizes_(with_leading_ones(call.tensors[kMask].sizes, std::ssize(sizes_))),
        steps_(strides_of(own_sizes_, ascending(std::ssize(sizes_)))),
        copies_(sizes_.size() + 1, 1) {
    const Bytes truths = elements_of(call, kMask);
    for (int64_t position = 0; position < std::ssize(truths); ++position) {
      if (truths[position] != std::byte{0}) listed_.push_back(position);
    }
    for (size_t dim = sizes_.size(); dim-- > 0;)
      copies_[dim] = times(copies_[dim + 1], own_sizes_[dim] == 1 ? sizes_[dim] : 1);
  }

  Wide count() const { return times(std::ssize(listed_), copies_[0]); }

  // The place of the true that has `number` before it.
  Index place(int64_t number) const {
    Index at(std::ssize(sizes_));
    for (int64_t dim = 0, start = 0; dim < at.rank(); ++dim) {
      if (own_sizes_[dim] == 1) {
        const int64_t in_each = within(start, steps_[dim], dim);
        at[dim] = number / in_each;
        number %= in_each;
      } else {
        const int64_t own = listed_[before(start) + number / wrapped(copies_[dim + 1])];
        at[dim] = (own - start) / steps_[dim];
        number -= within(start, at[dim] * steps_[dim], dim);
        start += at[dim] * steps_[dim];
      }
    }
    return at;
  }

  // How many trues come before a place; nothing if it is false.
  std::optional<int64_t> number(const Index& at) const {
    if (!std::ranges::binary_search(listed_, at.folded_into(own_sizes_).position_in(own_sizes_)))
      return std::nullopt;
    int64_t number = 0;
    for (int64_t dim = 0, start = 0; dim < at.rank(); ++dim) {
      if (at[dim] == 0) continue;
      if (own_sizes_[dim] == 1) {
        number += at[dim] * within(start, steps_[dim], dim);
      } else {
        number += within(start, at[dim] * steps_[dim], dim);
        start += at[dim] * steps_[dim];
      }
    }
    return number;
  }

 private:
  int64_t before(int64_t position) const {
    return std::ranges::lower_bound(listed_, position) - listed_.begin();
  }

  // The trues in a run of the mask's elements, once it is broadcast along the dimensions after dim.
  int64_t within(int64_t start, int64_t length, int64_t dim) const {
    return (before(start + length) - before(start)) * wrapped(copies_[dim + 1]);
  }

  Ints sizes_;
  Ints own_sizes_;
  Ints steps_;
  Shape copies_;  // of each element, by broadcasting along a dimension and those after it
  Ints listed_;
};

std::optional<Ints> common_sizes(const Case& call) {
  return broadcast_sizes(call.inputs().first(2));
}

// A mask that lies in numbered data holds other truths in each pass.
bool has_meaning(const Case& call) {
  return is_readable(call, kMask) && (!call.tensors[kMask].alias || call.tensors[0].has_contents());
}

Expectation expect_select(const Case& call) {
  const Tensor& self = call.tensor("self");
  const std::optional<Ints> sizes = common_sizes(call);
  if (call.tensor("mask").dtype != Dtype::Bool) return refuse(kMaskIsBool);
  if (!sizes) return refuse(kMaskBroadcasts);
  if (!has_meaning(call)) return accept(Shape{0}).undefined_if(true, kNoMeaning);
  const auto trues = std::make_shared<const Trues>(call, *sizes);
  return accept(Shape{trues->count()}, [&self, trues](const Index& at) {
    return element(self, trues->place(at[0]).folded_into(self.sizes));
  });
}

Expectation expect_scatter(const Case& call) {
  const Tensor& self = call.tensor("self");
  const Tensor& source = call.tensor("source");
  const std::optional<Ints> sizes = common_sizes(call);
  if (call.tensor("mask").dtype != Dtype::Bool) return refuse(kMaskIsBool);
  if (!sizes) return refuse(kMaskBroadcasts);
  if (source.dtype != self.dtype) return refuse(kSourceDtype);
  if (!has_meaning(call)) return accept(shape_of(*sizes)).undefined_if(true, kNoMeaning);
  const auto trues = std::make_shared<const Trues>(call, *sizes);
  if (trues->count() > source.numel()) return refuse(kSourceSuffices);
  return accept(shape_of(*sizes), [&self, &source, trues](const Index& at) {
    const std::optional<int64_t> number = trues->number(at);
    return number ? element(source, Index::at_position(*number, source.sizes))
                  : element(self, at.folded_into(self.sizes));
  });
}

void draw_truths(Draw& draw, Tensor& mask) {
  if (mask.numel() == 0) return;
  if (draw.maybe(6)) {
    mask.values = {draw.maybe(3) ? 0 : 1};
  } else if (!draw.is_exhaustive()) {
    const bool has_any_trues = draw.options().has(STRIDEWISE_TAKES_ANY_BOOL) && draw.maybe(8);
    mask.fill = {has_any_trues ? Fill::Bytes
                               : draw.one_of(std::array{Fill::Random, Fill::Normal, Fill::Random,
                                                        Fill::Sparse}),
                 draw.between(0, kMostDrawnSeed)};
  }
}

// Returns the sizes that both broadcast to.
Ints draw_masked(Draw& draw) {
  draw.enumerate_two_orders();
  const Ints sizes = draw.sizes(draw.rank());
  Ints masked = draw.maybe() ? draw_broadcastable(draw, sizes) : sizes;
  for (int64_t& size : masked) {
    if (product(masked) > kMostDrawnTruths) size = 1;
  }
  draw.tensor("self", draw.rarely(4) ? draw_broadcastable(draw, sizes) : sizes);
  draw.mask("mask", masked);
  draw_truths(draw, draw.call().tensors[kMask]);
  return common_sizes(draw.call()).value_or(sizes);
}

void draw_select(Draw& draw) {
  if (!draw.breaking(kResultSizeLimit)) {
    draw_masked(draw);
    return;
  }
  draw.tensor("self", {46341, 1});
  draw.mask("mask", {46341});
  draw.call().tensors[kMask].values = {1};
}

void draw_scatter(Draw& draw) {
  const Ints sizes = draw_masked(draw);
  if (draw.rarely(3)) return draw.tensor("source", sizes);
  int64_t count = wrapped(Trues(draw.call(), sizes).count());
  if (draw.breaking(kSourceSuffices) && count > 0) return draw.tensor("source", {count - 1});
  if (draw.rarely(3)) count += draw.between(1, 3);
  const int64_t rows = draw.rarely(3) || count > INT32_MAX ? draw.between(2, 4) : 1;
  draw.tensor("source", rows == 1 ? Ints{count} : Ints{rows, (count + rows - 1) / rows});
}

}  // namespace

std::vector<Spec> specs() {
  return {
      {.schema = "aten::masked_select(Tensor self, Tensor mask) -> Tensor",
       .rules = {kMaskIsBool, kMaskBroadcasts},
       .expect = expect_select,
       .draw = draw_select,
       .scope = {.rank = 2, .size = 3},
       .deep_scope = {.rank = 3, .size = 3},
       .also_breaks = {kResultSizeLimit},
       .out_rank = [](const Case&) { return int64_t{1}; },
       .lacks = {kResultStrideLimit, "all-reordered", "equivalent-order"}},
      {.schema = "aten::masked_scatter(Tensor self, Tensor mask, Tensor source) -> Tensor",
       .rules = {kMaskIsBool, kMaskBroadcasts, kSourceDtype, kSourceSuffices},
       .expect = expect_scatter,
       .draw = draw_scatter,
       .scope = {.rank = 2, .size = 3},
       .deep_scope = {.rank = 3, .size = 3}},
  };
}

}  // namespace stridewise::suite::specs::masking

#include "oracles/specs/scatter/draw_subscript.h"

#include "oracles/case/absent.h"
#include "oracles/specs/broadcast.h"
#include "oracles/specs/scatter/subscript.h"

namespace stridewise::suite::specs {
namespace {

constexpr int64_t kMostSpelledTruths = 64;
constexpr int64_t kMostDrawnTruths = 1 << 17;

enum class Entry { None, Positions, Mask };

// A mask covers its dimension and may cover the next ones; those are Mask too.
std::vector<Entry> draw_entries(Draw& draw, const Ints& sizes) {
  const int64_t rank = std::ssize(sizes);
  const int64_t last = draw.dim(rank);
  std::vector<Entry> entries(last + 1, Entry::Positions);
  for (int64_t dim = 0; dim < last; ++dim) {
    if (draw.maybe() || draw.breaking(kResultRankLimit)) entries[dim] = Entry::None;
  }
  if (draw.maybe(3) || draw.breaking(kMasksFit)) {
    const int64_t first = draw.dim(last + 1);
    const int64_t end = draw.between(first, last) + 1;
    if (product(std::span(sizes).subspan(first, end - first)) <= kMostDrawnTruths)
      std::fill(entries.begin() + first, entries.begin() + end, Entry::Mask);
  }
  if (draw.rarely(4)) entries.resize(draw.between(last + 1, rank), Entry::None);
  return entries;
}

// Draw gives a tensor its layout only as it sets an argument, so each passes through "indices".
Tensor draw_truths(Draw& draw, const Ints& sizes) {
  draw.mask("indices", sizes);
  Tensor mask = draw.call().tensor("indices");
  if (draw.rarely(5)) mask.dtype = Dtype::UInt8;
  if (mask.numel() == 0) return mask;
  if (draw.rarely(8)) {
    mask.values = {draw.one_of({1, 1, 0})};
  } else if (mask.numel() > kMostSpelledTruths || draw.is_exhaustive()) {
    mask.fill = {Fill::Random, draw.is_exhaustive() ? 0 : draw.between(0, kMostDrawnSeed)};
  } else {
    const int64_t truth = mask.dtype == Dtype::UInt8 ? draw.one_of({1, 1, 2, 255}) : 1;
    mask.values.resize(static_cast<size_t>(mask.numel()));
    for (int64_t& value : mask.values) value = draw.maybe() ? 0 : truth;
  }
  return mask;
}

Tensor draw_positions(Draw& draw, const Ints& sizes, int64_t bound) {
  draw.index_tensor("indices", sizes, bound);
  Tensor index = draw.call().tensor("indices");
  index.values = draw.either_sign(std::move(index.values), bound);
  return index;
}

Ints draw_pick_sizes(Draw& draw, int64_t choices) {
  Ints sizes{draw.index_count(choices)};
  if (sizes[0] == 1 && draw.rarely(2)) return {};
  const int64_t extra = draw.breaking(kResultRankLimit) ? 3
                        : draw.is_exhaustive()          ? 0
                                                        : draw.extra_dims();
  for (int64_t i = 0; i < extra; ++i)
    sizes.insert(sizes.begin() + draw.between(0, std::ssize(sizes)), draw.factor());
  return sizes;
}

}  // namespace

void draw_subscript(Draw& draw) {
  draw.enumerate_two_orders();
  Ints sizes = draw.sizes(draw.rank());
  draw.lengthen(sizes, {std::ssize(sizes) - 1});
  draw.tensor("self", sizes);
  const std::vector<Entry> entries = draw_entries(draw, sizes);

  // A mask settles how many picks there are.
  const auto first = std::ranges::find(entries, Entry::Mask) - entries.begin();
  const auto length = std::ranges::count(entries, Entry::Mask);
  std::optional<Tensor> mask;
  Ints picks;
  if (length > 0) {
    mask = draw_truths(draw, {sizes.begin() + first, sizes.begin() + first + length});
    picks = {std::ssize(trues_of(*mask))};
    if (draw.rarely(4)) picks.insert(picks.begin(), draw.factor());
  } else {
    Wide choices = 1;
    for (size_t dim = 0; dim < entries.size(); ++dim)
      choices = times(choices, entries[dim] == Entry::None ? 1 : sizes[dim]);
    picks = draw_pick_sizes(draw, wrapped(std::min<Wide>(choices, INT32_MAX)));
  }

  Pooled<Tensor> list;
  bool has_whole_picks = mask.has_value();
  for (int64_t dim = 0; dim < std::ssize(entries); ++dim) {
    if (entries[dim] == Entry::None) list.push_back(absent_tensor());
    if (mask && dim == first) list.push_back(*mask);
    if (entries[dim] != Entry::Positions) continue;
    const bool is_whole = sizes[dim] == 0 || !draw.rarely(has_whole_picks ? 2 : 4);
    has_whole_picks |= is_whole;
    list.push_back(
        draw_positions(draw, is_whole ? picks : draw_broadcastable(draw, picks), sizes[dim]));
  }
  if (draw.breaking(kIndicesFit) && draw.maybe())
    list.resize(sizes.size() + 1, draw.maybe() ? absent_tensor() : Tensor::of(Dtype::Int64, {1}));
  if (draw.breaking(kSomeIndex) && draw.maybe()) std::ranges::fill(list, absent_tensor());
  draw.call().set_tensors("indices", std::move(list));
}

}  // namespace stridewise::suite::specs

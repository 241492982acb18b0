#include "ops/moves/indexed.h"

#include <array>
#include <cstring>
#include <utility>

#include "convert/element.h"
#include "copy/copy.h"
#include "copy/scalar.h"
#include "ops/moves/short_runs.h"

namespace stridewise::internal {
namespace {

// Starting so short a line costs more than its entries, and more than a pass for each of them.
constexpr Index kShortLineBytes = 16;

// Bytes from the first element of each operand.
struct Offsets {
  Index to;
  Index from;
  Index index;
};

struct IndexedLoop {
  Index size;
  Offsets step;
};

// At each position of the loops, the first of which moves fastest, one entry is looked up.
struct Lookups {
  const std::byte* index;
  bool wide_entries;
  Index bytes_per_entry_value;
  size_t rank = 0;
  IndexedLoop loops[kTensorDimensionLimit] = {{1, {}}};
};

// Calls `visit(at)` with the offsets at which each line starts.
template <typename Visit>
void for_each_line(const Lookups& lookups, const Visit& visit) {
  Index position[kTensorDimensionLimit] = {};
  for (Offsets at{};;) {
    visit(at);
    for (size_t loop = 1;; ++loop) {
      if (loop >= lookups.rank) return;
      const auto& [size, step] = lookups.loops[loop];
      const Index by = position[loop] + 1 < size ? 1 : -position[loop];
      position[loop] += by;
      at = {at.to + by * step.to, at.from + by * step.from, at.index + by * step.index};
      if (by == 1) break;
    }
  }
}

// Calls `move(to, from)` for each entry.
template <typename Entry, typename Move>
void for_each_entry(const Lookups& lookups, std::byte* to, const std::byte* from, Move move) {
  // Copies, since the compiler must assume that a store of bytes changes the originals.
  for_each_line(lookups, [=, line = lookups.loops[0], index = lookups.index,
                          scale = lookups.bytes_per_entry_value](Offsets at) {
    for (Index i = 0; i < line.size; ++i) {
      const auto entry =
          static_cast<Index>(read_element<Entry>(index + (at.index + i * line.step.index)));
      move(to + (at.to + i * line.step.to), from + (at.from + i * line.step.from + entry * scale));
    }
  });
}

template <typename Move>
void for_each_lookup(const Lookups& lookups, std::byte* to, const std::byte* from, Move move) {
  if (lookups.wide_entries) return for_each_entry<int64_t>(lookups, to, from, move);
  for_each_entry<int32_t>(lookups, to, from, move);
}

// The usual gather: neighbouring Long entries fill neighbouring elements, either from one line of
// the source or each from a column of its own. With constant steps, an element is two loads and a
// store.
template <Index Bytes, bool FromOneLine>
void gather_elements(const Lookups& lookups, std::byte* to, const std::byte* from) {
  constexpr Index kAbreast = 8;
  for_each_line(lookups, [=, count = lookups.loops[0].size, index = lookups.index,
                          scale = lookups.bytes_per_entry_value](Offsets at) {
    const auto move = [=](Index i) {
      const auto entry = static_cast<Index>(read_element<int64_t>(index + at.index + i * 8));
      std::memcpy(to + at.to + i * Bytes,
                  from + at.from + (FromOneLine ? entry * Bytes : i * Bytes + entry * scale),
                  Bytes);
    };
    Index i = 0;
    for (; i + kAbreast <= count; i += kAbreast) {
#pragma GCC unroll 8
      for (Index more = 0; more < kAbreast; ++more) move(i + more);
    }
    for (; i < count; ++i) move(i);
  });
}

template <bool FromOneLine>
constexpr std::array kGathers{gather_elements<1, FromOneLine>, gather_elements<2, FromOneLine>,
                              gather_elements<4, FromOneLine>, gather_elements<8, FromOneLine>};

void move_rows(const Lookups& lookups, std::byte* to, const std::byte* from, Index row_bytes) {
  const Offsets step = lookups.loops[0].step;
  const size_t width = width_class(row_bytes);
  if (width < kGathers<true>.size() && lookups.wide_entries && step.index == 8 &&
      step.to == row_bytes) {
    if (step.from == row_bytes) return kGathers<false>[width](lookups, to, from);
    if (step.from == 0 && lookups.bytes_per_entry_value == row_bytes)
      return kGathers<true>[width](lookups, to, from);
  }
  with_run_mover(row_bytes, [&](auto move) { for_each_lookup(lookups, to, from, move); });
}

}  // namespace

void copy_indexed(const KernelRuntimeContext& ctx, const Tensor& out, const View& from,
                  const View& index, Index stride) {
  const Index width = from.element_bytes();
  const ArrayRef<DimOrderType> order = out.dim_order();

  // The innermost dimensions of `out` along which the entry stays the same make a row.
  size_t outer = out.rank();
  Index row = 1;
  bool contiguous = true;
  for (; outer > 0; --outer) {
    const size_t dim = order[outer - 1];
    if (out.size(dim) == 1) continue;
    if (index.stride(dim) != 0) break;
    contiguous &= from.stride(dim) == row;
    row *= out.size(dim);
  }

  // Unless rows are plain bytes, the engine gets all that one entry selects.
  Lookups lookups{index.data(), index.element_bytes() == sizeof(int64_t), stride * width};
  View part_to(out);
  View part_from(from);
  for (; outer > 0; --outer) {
    const size_t dim = order[outer - 1];
    if (out.size(dim) == 1 || (!contiguous && index.stride(dim) == 0)) continue;
    lookups.loops[lookups.rank++] = {out.size(dim),
                                     {out.stride(dim) * width, from.stride(dim) * width,
                                      index.stride(dim) * index.element_bytes()}};
    part_to.slice(dim, 0, 1);
    part_from.slice(dim, 0, 1);
  }
  IndexedLoop* const loops = lookups.loops;
  if (loops[0].size * row * width < kShortLineBytes && loops[1].size > loops[0].size)
    std::swap(loops[0], loops[1]);
  if (contiguous) return move_rows(lookups, part_to.data(), from.data(), row * width);
  const PlannedCopy part(ctx, part_to, part_from);
  for_each_lookup(lookups, part_to.data(), from.data(),
                  [&](std::byte* to, const std::byte* source) { part.run(ctx, to, source); });
}

}  // namespace stridewise::internal

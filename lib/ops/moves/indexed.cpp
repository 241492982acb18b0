#include "ops/moves/indexed.h"

#include <cstring>
#include <utility>

#include "copy/copy.h"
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

// Calls `move(to, from)` with the byte offsets for each entry.
template <typename Entry, typename Move>
void for_each_entry(const Lookups& lookups, Move move) {
  // Copies, since the compiler must assume that a store of bytes changes the originals.
  const IndexedLoop line = lookups.loops[0];
  const std::byte* const index = lookups.index;
  const Index scale = lookups.bytes_per_entry_value;
  Index position[kTensorDimensionLimit] = {};
  for (Offsets at{};;) {
    for (Index i = 0; i < line.size; ++i) {
      Entry entry = 0;
      std::memcpy(&entry, index + (at.index + i * line.step.index), sizeof entry);
      move(at.to + i * line.step.to,
           at.from + i * line.step.from + static_cast<Index>(entry) * scale);
    }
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

template <typename Move>
void for_each_lookup(const Lookups& lookups, Move move) {
  if (lookups.wide_entries) return for_each_entry<int64_t>(lookups, move);
  for_each_entry<int32_t>(lookups, move);
}

void move_rows(const Lookups& lookups, std::byte* to, const std::byte* from, Index row_bytes) {
  with_run_mover(row_bytes, [&](auto move) {
    for_each_lookup(lookups, [=](Index to_at, Index from_at) { move(to + to_at, from + from_at); });
  });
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
  for_each_lookup(lookups,
                  [&](Index to_at, Index from_at) { part.run(to_at / width, from_at / width); });
}

}  // namespace stridewise::internal

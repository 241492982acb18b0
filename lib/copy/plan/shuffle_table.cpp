#include "copy/plan/shuffle_table.h"

#include <algorithm>

namespace stridewise::internal {
namespace {

constexpr Index kVectorBytes = ShuffleTable::kVectorBytes;
constexpr Index kMaxBlockBytes = ShuffleTable::kMaxVectors * kVectorBytes;

// Where each byte of a block comes from.
struct Sources {
  // Repeats what is there for each further position of an axis.
  void extend(Index size, Index step) {
    for (Index byte = count; byte < count * size; ++byte)
      offsets[byte] = offsets[byte - count] + step;
    count *= size;
    (step < 0 ? lowest : highest) += (size - 1) * step;
  }

  Index offsets[kMaxBlockBytes];
  Index count = 1;
  Index lowest = 0;
  Index highest = 0;
};

void choose_block(const Problem& problem, ShuffleTable& table, Sources& sources) {
  sources.offsets[0] = 0;
  sources.extend(problem.run_bytes, 1);
  table.chunk = 1;
  for (table.axis = 0; table.axis < problem.rank; ++table.axis) {
    const Axis& axis = problem.axes[table.axis];
    if (axis.to_step != sources.count) return;
    const Index room = kMaxBlockBytes / sources.count;
    if (axis.size > room) {
      // Even chunks, since the last one goes back over the one before to be whole.
      const Index chunks = (axis.size + room - 1) / room;
      table.chunk = (axis.size + chunks - 1) / chunks;
      return sources.extend(table.chunk, axis.from_step);
    }
    sources.extend(axis.size, axis.from_step);
  }
}

// Covers the vector's bytes with windows from the lowest up. Returns how many it took, or more than
// `most_windows` if that is too few.
Index cover(const Sources& sources, Index most_windows, ShuffleTable::Vector& vector) {
  const Index* const offsets = sources.offsets + vector.to_offset;
  Index used = 0;
  for (Index covered_below = sources.lowest;; ++used) {
    Index start = PTRDIFF_MAX;
    for (Index byte = 0; byte < kVectorBytes; ++byte) {
      if (offsets[byte] >= covered_below) start = std::min(start, offsets[byte]);
    }
    if (start == PTRDIFF_MAX) break;
    if (used == most_windows) return used + 1;
    start = std::min(start, sources.highest + 1 - kVectorBytes);
    covered_below = start + kVectorBytes;
    vector.window_offsets[used] = start;
    for (Index byte = 0; byte < kVectorBytes; ++byte) {
      const bool inside = offsets[byte] >= start && offsets[byte] < covered_below;
      vector.masks[used][byte] =
          inside ? static_cast<uint8_t>(offsets[byte] - start) : ShuffleTable::kElsewhere;
    }
  }
  for (Index idle = used; idle < ShuffleTable::kMaxWindows; ++idle) {
    vector.window_offsets[idle] = vector.window_offsets[0];
    std::fill_n(vector.masks[idle], kVectorBytes, ShuffleTable::kElsewhere);
  }
  return used;
}

}  // namespace

bool make_shuffle_table(const Problem& problem, ShuffleTable& table) {
  // A window costs about as much as a run, so there must be fewer of them.
  const Index most_windows =
      std::min(ShuffleTable::kMaxWindows, (kVectorBytes - 1) / problem.run_bytes);
  if (most_windows == 0) return false;

  Sources sources;
  choose_block(problem, table, sources);
  if (sources.count < kVectorBytes || sources.highest - sources.lowest + 1 < kVectorBytes)
    return false;

  table.vector_count = (sources.count + kVectorBytes - 1) / kVectorBytes;
  table.window_count = 0;
  for (Index i = 0; i < table.vector_count; ++i) {
    table.vectors[i].to_offset = std::min(i * kVectorBytes, sources.count - kVectorBytes);
    table.window_count =
        std::max(table.window_count, cover(sources, most_windows, table.vectors[i]));
    if (table.window_count > most_windows) return false;
  }
  return true;
}

}  // namespace stridewise::internal

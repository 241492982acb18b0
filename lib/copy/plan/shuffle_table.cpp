#include "copy/plan/shuffle_table.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace stridewise::internal {
namespace {

constexpr Index kVectorBytes = ShuffleTable::kVectorBytes;
constexpr Index kMaxBlockBytes = ShuffleTable::kMaxVectors * kVectorBytes;

// Offsets within a block are kept in 32 bits, in which the loops below vectorise everywhere.
using Offset = int32_t;
constexpr Index kLongestStep = INT32_MAX / kMaxBlockBytes;

// Where each byte of a block comes from.
struct Sources {
  // Repeats what is there for each further position of an axis.
  void extend(Index size, Index step) {
    for (Index position = 1; position < size; ++position) {
      const auto shift = static_cast<Offset>(position * step);
      for (Index byte = 0; byte < count; ++byte)
        offsets[position * count + byte] = offsets[byte] + shift;
    }
    count *= size;
    (step < 0 ? lowest : highest) += static_cast<Offset>((size - 1) * step);
  }

  Offset offsets[kMaxBlockBytes];
  Index count = 1;
  Offset lowest = 0;
  Offset highest = 0;
};

void choose_block(const Problem& problem, ShuffleTable& table, Sources& sources) {
  sources.offsets[0] = 0;
  sources.extend(problem.run_bytes, 1);
  table.chunk = 1;
  for (table.axis = 0; table.axis < problem.rank; ++table.axis) {
    const Axis& axis = problem.axes[table.axis];
    if (axis.to_step != sources.count || std::abs(axis.from_step) > kLongestStep) return;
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
  constexpr Offset kNone = INT32_MAX;
  constexpr Offset kWindowBytes = kVectorBytes;
  Offset offsets[kVectorBytes];
  std::copy_n(sources.offsets + vector.to_offset, kVectorBytes, offsets);
  std::memset(vector.masks, ShuffleTable::kElsewhere, sizeof vector.masks);
  std::fill_n(vector.window_offsets, ShuffleTable::kMaxWindows, sources.lowest);

  Offset covered_below = sources.lowest;
  for (Index used = 0;; ++used) {
    Offset start = kNone;
    for (const Offset offset : offsets)
      start = std::min(start, offset >= covered_below ? offset : kNone);
    if (start == kNone) return used;
    if (used == most_windows) return used + 1;
    start = std::min(start, sources.highest + 1 - kWindowBytes);
    covered_below = start + kWindowBytes;
    vector.window_offsets[used] = start;
    for (Index byte = 0; byte < kVectorBytes; ++byte) {
      const Offset place = offsets[byte] - start;
      vector.masks[used][byte] = static_cast<uint8_t>(
          place >= 0 && place < kWindowBytes ? place : ShuffleTable::kElsewhere);
    }
  }
}

}  // namespace

bool make_shuffle_table(const Problem& problem, size_t needed_axis, ShuffleTable& table) {
  // A window costs about as much as a run, so there must be fewer of them.
  const Index most_windows =
      std::min(ShuffleTable::kMaxWindows, (kVectorBytes - 1) / problem.run_bytes);
  if (most_windows == 0) return false;

  Sources sources;
  choose_block(problem, table, sources);
  if (needed_axis >= table.axis + (table.chunk > 1 ? 1 : 0)) return false;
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

#include "copy/plan/tiling.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace stridewise::internal {

namespace {

// The bytes along the sides of a block: long, to spread the cost of each loop.
constexpr Index kSideBytes = 1024;

// Main memory delivers long stretches the most quickly.
constexpr Index kUncachedSideBytes = 4096;

// Streamed stores cost the same in any order, so a block may read so few lines of the source that
// the hardware follows them all.
constexpr Index kStreamedLines = 32;

// A smaller block takes about as long to reach as to copy, and is gone before a prefetch arrives.
constexpr Index kSmallBlockBytes = 2048;

// Leaves a side room to be half as long again.
constexpr Index kMostRuns = kMaxSideRuns * 2 / 3;

// With fewer runs on a side, moving from block to block would take longer than copying.
constexpr Index kFewestRuns = 16;

// A side while it takes axes.
struct Growth {
  Side& side;
  Index Axis::* step;
  Index wanted_runs;
  Index runs = 1;
  bool blocked = false;

  bool finished() const { return blocked || runs >= wanted_runs; }
};

void take(const Problem& problem, size_t axis, Growth& growth, uint32_t& taken) {
  growth.side.axes[growth.side.count++] = static_cast<uint8_t>(axis);
  growth.side.inner_runs = growth.runs;
  growth.runs *= problem.axes[axis].size;
  taken |= 1U << axis;
}

void grow(const Problem& problem, Growth& growth, uint32_t& taken) {
  for (size_t axis = 0; axis < problem.rank; ++axis) {
    const bool free = (taken >> axis & 1U) == 0;
    if (free && problem.axes[axis].*growth.step == growth.runs * problem.run_bytes) {
      return take(problem, axis, growth, taken);
    }
  }
  growth.blocked = true;
}

void choose_chunk(const Problem& problem, const Growth& growth) {
  Side& side = growth.side;
  side.chunk = problem.axes[side.last()].size;
  // A little too long is better than a block and a sliver.
  if (growth.runs <= growth.wanted_runs * 3 / 2) return;
  side.chunk = growth.wanted_runs / side.inner_runs;
  // Whole cache lines, where a chunk can hold them.
  const Index line =
      kCacheLineBytes / std::gcd(kCacheLineBytes, side.inner_runs * problem.run_bytes);
  if (side.chunk > line) side.chunk -= side.chunk % line;
}

void choose_layers(const Problem& problem, Tiling& tiling) {
  tiling.layers = {1, 0, 0};
  const auto axis = static_cast<size_t>(std::countr_one(tiling.taken));
  const Index block_bytes = tiling.to_side.runs() * tiling.from_side.runs() * problem.run_bytes;
  if (axis == problem.rank || block_bytes >= kSmallBlockBytes) return;
  tiling.layers = problem.axes[axis];
  tiling.taken |= 1U << axis;
}

Index runs_in_side(Index run_bytes, Traffic traffic) {
  const Index side_bytes =
      traffic == Traffic::Uncached && run_bytes >= kWideRunBytes ? kUncachedSideBytes : kSideBytes;
  // Rounding the run up to a power of two spares a division.
  const Index runs = side_bytes >> std::bit_width(static_cast<size_t>(run_bytes - 1));
  return std::clamp(runs, kFewestRuns, kMostRuns);
}

}  // namespace

Tiling make_tiling(const Problem& problem, size_t source_axis, Traffic traffic) {
  const bool streams = traffic == Traffic::Streamed;
  Tiling tiling;
  tiling.to_side.count = tiling.from_side.count = tiling.taken = 0;
  const Index runs = runs_in_side(problem.run_bytes, traffic);
  Growth to{tiling.to_side, &Axis::to_step,
            streams ? std::max(kStreamedLines, kCacheLineBytes / problem.run_bytes) : runs};
  Growth from{tiling.from_side, &Axis::from_step, streams ? kMostRuns : runs};
  take(problem, 0, to, tiling.taken);
  take(problem, source_axis, from, tiling.taken);
  // Both sides may want the same axis, so the shorter chooses first.
  while (!to.finished() || !from.finished()) {
    const bool to_next = from.finished() || (!to.finished() && to.runs <= from.runs);
    grow(problem, to_next ? to : from, tiling.taken);
  }
  // Where one side stays short, a longer other side keeps the block large.
  if (to.runs * problem.run_bytes < kCacheLineBytes) from.wanted_runs = kMostRuns;
  if (from.runs * problem.run_bytes < kCacheLineBytes) to.wanted_runs = kMostRuns;
  choose_chunk(problem, to);
  choose_chunk(problem, from);
  choose_layers(problem, tiling);
  return tiling;
}

}  // namespace stridewise::internal

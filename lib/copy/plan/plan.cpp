#include "copy/plan/plan.h"

#include <algorithm>
#include <bit>
#include <iterator>

#include "copy/scalar.h"

namespace stridewise::internal {
namespace {

// The C library copies a run this long without reading the destination first, where the CPU can.
constexpr Index kLibraryRunBytes = 2048;

// A transpose of runs this long waits for memory more than it works.
constexpr Index kWaitingRunBytes = 32;

// Addresses this far apart share a set of the first-level cache.
constexpr Index kCacheWayBytes = 4096;

// A fill of a run that divides no vector first spells out one vector, which pays on longer lines.
constexpr Index kOddFillBytes = 128;

// A repeated slab of this length moves at the speed of a plain copy.
constexpr Index kReplicatedSlabBytes = 256;

// A run that fills a cache line is as quick to copy from the source again.
constexpr Index kReplicatedRunBytes = 64;

bool is_lane_width(Index bytes) { return bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8; }

// The vector units interleave a few counts of lines directly; the others make a narrow transpose.
bool can_weave(Index run_bytes, const Axis& ways, const Axis& line) {
  if (!is_lane_width(run_bytes)) return false;
  if (ways.size <= 4) return line.size * run_bytes >= kInterleavedLineBytes;
  return (ways.size == 5 || ways.size == 7) && line.size * run_bytes >= kCacheLineBytes;
}

// The axis along which the source is contiguous, or the rank if there is none.
size_t find_source_axis(const Problem& problem) {
  size_t axis = 0;
  while (axis < problem.rank && problem.axes[axis].from_step != problem.run_bytes) ++axis;
  return axis;
}

// The first repeat of a long slab that has no gap in the destination, or the rank if there is none.
size_t find_replicated_axis(const Problem& problem) {
  if (problem.run_bytes >= kReplicatedRunBytes) return problem.rank;
  Index slab_bytes = problem.run_bytes;
  for (size_t axis = 0; axis < problem.rank && problem.axes[axis].to_step == slab_bytes; ++axis) {
    if (problem.axes[axis].from_step == 0 && slab_bytes >= kReplicatedSlabBytes) return axis;
    slab_bytes *= problem.axes[axis].size;
  }
  return problem.rank;
}

// Vector moves win again on a source that repeats, and on memory that is worth prefetching.
bool suits_the_library(const Problem& problem, const Thresholds& thresholds) {
  const auto repeats = [](const Axis& axis) { return axis.from_step == 0; };
  return problem.run_bytes >= kLibraryRunBytes &&
         problem.runs() * problem.run_bytes < thresholds.uncached_bytes &&
         std::none_of(problem.axes, problem.axes + problem.rank, repeats);
}

bool can_interleave(const Problem& problem) {
  const Index run = problem.run_bytes;
  const Axis ways = problem.axes[0];
  const Axis line = problem.axis_or_unit(1);
  return line.to_step == ways.size * run && line.from_step == run && can_weave(run, ways, line);
}

bool can_deinterleave(const Problem& problem, const Axis& ways) {
  const Index run = problem.run_bytes;
  const Axis line = problem.axes[0];
  return line.from_step == ways.size * run && can_weave(run, ways, line);
}

bool can_fill(const Problem& problem) {
  const Index run = problem.run_bytes;
  const Axis line = problem.axes[0];
  if (line.from_step != 0 || run > kFilledRunBytes) return false;
  return line.size * run >= (kFilledRunBytes % run == 0 ? kFilledRunBytes : kOddFillBytes);
}

bool shuffles(const Problem& problem, size_t needed_axis, const Thresholds& thresholds,
              Plan& plan) {
  return problem.runs() >= thresholds.shuffled_runs &&
         make_shuffle_table(problem, needed_axis, plan.shuffle);
}

// Whether each line of the destination is made of whole cache lines.
bool writes_whole_lines(const Problem& problem) {
  auto bits = reinterpret_cast<uintptr_t>(problem.to) |
              static_cast<uintptr_t>(problem.axes[0].size * problem.run_bytes);
  for (size_t axis = 1; axis < problem.rank; ++axis)
    bits |= static_cast<uintptr_t>(problem.axes[axis].to_step);
  return bits % kCacheLineBytes == 0;
}

// The bytes of cache that would hold one place in each of the lines that cross a side. Lines that
// are a multiple of a power of two apart use only so many of its sets.
Index cache_needed(const Problem& problem, const Side& side, Index Axis::* step) {
  Index bits = kCacheWayBytes;
  for (size_t i = 0; i < side.count; ++i) bits |= problem.axes[side.axes[i]].*step;
  return side.runs() << std::countr_zero(static_cast<size_t>(bits));
}

bool suits_a_sweep(const Problem& problem, const Tiling& tiling, const Thresholds& thresholds) {
  const Index run = problem.run_bytes;
  const Index to_bytes = tiling.to_side.runs() * run;
  const Index from_bytes = tiling.from_side.runs() * run;
  // Tiles of bytes have too much to shuffle to gain by their order.
  if (run == 1 || from_bytes < kTileBytes) return false;
  // The inner loop should be the longer.
  if (to_bytes < kCacheLineBytes) return from_bytes > to_bytes;
  // Wide runs only wait for main memory, which delivers long stretches the most quickly.
  if (run >= kWideRunBytes && from_bytes >= kCacheLineBytes &&
      problem.runs() * run >= thresholds.uncached_bytes)
    return true;
  // A pass across the lines of one tensor may evict those that the next pass goes on with.
  const Index for_source = cache_needed(problem, tiling.to_side, &Axis::from_step);
  return for_source > thresholds.nearest_cache_bytes &&
         for_source >= cache_needed(problem, tiling.from_side, &Axis::to_step);
}

// For a problem whose source is contiguous along `plan.axis`.
Strategy choose_transpose(const Problem& problem, const Thresholds& thresholds, Plan& plan) {
  const Index run = problem.run_bytes;
  const Index bytes = problem.runs() * run;
  const bool has_tiles = is_lane_width(run) || run == kTileBytes;
  if (has_tiles && bytes >= thresholds.streamed_bytes && writes_whole_lines(problem)) {
    plan.tiling = make_tiling(problem, plan.axis, Traffic::Streamed);
    if (plan.tiling.shorter_side_runs() * run >= kCacheLineBytes) return Strategy::Stream;
  }

  const bool is_uncached = bytes >= thresholds.uncached_bytes;
  plan.tiling = make_tiling(problem, plan.axis, is_uncached ? Traffic::Uncached : Traffic::Cached);
  if (has_tiles && suits_a_sweep(problem, plan.tiling, thresholds)) {
    plan.prefetch = is_uncached;
    return Strategy::Sweep;
  }
  const Index side_bytes = plan.tiling.shorter_side_runs() * run;
  // A square of wide runs is so few vectors that its prefetches cost more than they save.
  if (has_tiles && run < kWideRunBytes && side_bytes >= kCacheLineBytes && plan.prefetch)
    return Strategy::Squares;
  if (run < kWaitingRunBytes) plan.prefetch = is_uncached;
  if (has_tiles && side_bytes >= kTileBytes) return Strategy::Transpose;
  // A shuffle that left out the source's axis would read each line of the source many times.
  return shuffles(problem, plan.axis, thresholds, plan) ? Strategy::Shuffle : Strategy::Transpose;
}

// Takes the first strategy that applies, and leaves in `plan` what that strategy needs.
Strategy choose(const Problem& problem, const Thresholds& thresholds, Plan& plan) {
  const Index run = problem.run_bytes;
  if (suits_the_library(problem, thresholds)) return Strategy::Scalar;
  if (problem.rank == 0 || run >= kLongRunBytes) return Strategy::Rows;

  if (problem.axes[0].to_step != run) return Strategy::Rows;
  // These use whole cache lines, or most of them, so blocks would only break up the stores.
  if (run % kCacheLineBytes == 0 || (run > kCacheLineBytes && !plan.prefetch))
    return Strategy::Rows;

  plan.axis = find_replicated_axis(problem);
  if (plan.axis < problem.rank) return Strategy::Replicate;
  if (can_interleave(problem)) return Strategy::Interleave;
  if (can_fill(problem)) return Strategy::Fill;

  plan.axis = find_source_axis(problem);
  if (plan.axis == problem.rank || problem.axes[0].from_step == 0)
    return shuffles(problem, 0, thresholds, plan) ? Strategy::Shuffle : Strategy::Rows;
  if (can_deinterleave(problem, problem.axes[plan.axis])) return Strategy::Deinterleave;
  return choose_transpose(problem, thresholds, plan);
}

constexpr const char* kPaths[] = {
    "rows/short",     "rows/long",                                                            //
    "fill/1",         "fill/2",         "fill/4",         "fill/8",         "fill/any",       //
    "interleave/1",   "interleave/2",   "interleave/4",   "interleave/8",                     //
    "deinterleave/1", "deinterleave/2", "deinterleave/4", "deinterleave/8",                   //
    "transpose/1",    "transpose/2",    "transpose/4",    "transpose/8",    "transpose/any",  //
    "shuffle",        "replicate",                                                            //
    "sweep/2",        "sweep/4",        "sweep/8",        "sweep/16",                         //
    "squares/1",      "squares/2",      "squares/4",                                          //
    "stream/1",       "stream/2",       "stream/4",       "stream/8",       "stream/16",
};

// Where the paths that only large copies take begin.
constexpr size_t kFirstLargePath = 26;

}  // namespace

Plan make_plan(const Problem& problem, const Thresholds& thresholds) {
  Plan plan(Strategy::Scalar);
  if (is_too_small_to_plan(problem, thresholds)) return plan;
  plan.prefetch = problem.runs() * problem.run_bytes >= thresholds.prefetch_bytes;
  plan.strategy = choose(problem, thresholds, plan);
  return plan;
}

const char* path_of(const Problem& problem, const Plan& plan) {
  const size_t width = width_class(problem.run_bytes);
  switch (plan.strategy) {
    case Strategy::Scalar:
      break;
    case Strategy::Rows:
      return kPaths[problem.run_bytes < kLongRunBytes ? 0 : 1];
    case Strategy::Fill:
      return kPaths[2 + width];
    case Strategy::Interleave:
      return kPaths[7 + width];
    case Strategy::Deinterleave:
      return kPaths[11 + width];
    case Strategy::Transpose:
      return kPaths[15 + width];
    case Strategy::Shuffle:
      return kPaths[20];
    case Strategy::Replicate:
      return kPaths[21];
    case Strategy::Sweep:
      return kPaths[21 + width];
    case Strategy::Squares:
      return kPaths[kFirstLargePath + width];
    case Strategy::Stream:
      return kPaths[kFirstLargePath + 3 + width];
  }
  return kScalarPaths[width];
}

ArrayRef<const char*> vector_paths(bool with_large) {
  return {kPaths, with_large ? std::size(kPaths) : kFirstLargePath};
}

}  // namespace stridewise::internal

// Chooses how to carry out a copy. Planning reads no data and knows no instruction set.
#pragma once

#include "copy/plan/shuffle_table.h"
#include "copy/plan/tiling.h"
#include "copy/problem.h"
#include "copy/thresholds.h"

namespace stridewise::internal {

enum class Strategy : uint8_t {
  /// Run by run with `memcpy`: for a copy too small to plan, and for long runs in the cache.
  Scalar,
  /// Run by run in the destination's order, with vector moves.
  Rows,
  /// One short run, many times in a row.
  Fill,
  /// A few lines of the source, element by element into one.
  Interleave,
  /// One line of the source, dealt out to a few.
  Deinterleave,
  /// Small blocks, rearranged by a table of byte shuffles.
  Shuffle,
  /// Blocks that are contiguous one way in the source and the other way in the destination.
  Transpose,
  /// A transpose that follows the lines of the source, and not those of the destination.
  Sweep,
  /// A transpose beyond a core's own cache, in prefetched squares of one cache line each way.
  Squares,
  /// As Squares, beyond every cache, with stores that pass the cache by.
  Stream,
  /// The first of each repeat by another strategy, and the rest from the destination as long rows.
  Replicate,
};

/// Runs of this length use most of each cache line that they touch, in whatever order they come.
inline constexpr Index kLongRunBytes = 256;

/// The shortest line that interleaving takes.
inline constexpr Index kInterleavedLineBytes = 32;

/// The longest run that a fill takes: the narrowest vector.
inline constexpr Index kFilledRunBytes = 16;

struct Plan {
  /// Leaves the tables unset, since clearing them would take longer than a small copy.
  explicit Plan(Strategy chosen) : strategy(chosen) {}

  Strategy strategy;
  bool prefetch = false;
  /// Deinterleave: the axis that is contiguous in the source. Replicate: the first repeat.
  size_t axis = 0;
  /// Only for Transpose, Sweep, Squares and Stream.
  Tiling tiling;
  /// Only for Shuffle.
  ShuffleTable shuffle;
};

/// Whether a problem is so small that `make_plan` would leave it to the scalar loops.
inline bool is_too_small_to_plan(const Problem& problem, const Thresholds& thresholds) {
  return problem.run_bytes < kLongRunBytes && problem.runs() < thresholds.planned_runs;
}

/// A pure function of the sizes, steps and alignment of a problem that is not empty. Only Stream
/// depends on the alignment.
Plan make_plan(const Problem& problem, const Thresholds& thresholds);

/// Whether a plan may run with its destination at `to`, in place of the problem's own address.
inline bool holds_at(const Plan& plan, const std::byte* to) {
  return plan.strategy != Strategy::Stream ||
         reinterpret_cast<uintptr_t>(to) % kCacheLineBytes == 0;
}

/// The label of the path that the plan takes, such as "transpose/4".
const char* path_of(const Problem& problem, const Plan& plan);

/// Every label that `path_of` gives for a strategy other than Scalar. Those of the strategies for
/// large copies are left out unless `with_large`.
ArrayRef<const char*> vector_paths(bool with_large);

}  // namespace stridewise::internal

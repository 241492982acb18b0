// The sizes at which the engines change course.
#pragma once

#include "copy/view.h"

namespace stridewise::internal {

/// A buffer on the stack for one tile. A few of them fit the first-level cache or, in the scalar
/// build, a microcontroller's stack.
inline constexpr Index kBufferBytes = STRIDEWISE_SIMD ? 8192 : 256;

/// Verification lowers these, so that small cases take the paths of large ones.
struct Thresholds {
  /// Fewer runs are copied one by one in less time than it takes to plan for them.
  Index planned_runs = 64;
  /// Building a table of byte shuffles costs about as much as copying this many runs.
  Index shuffled_runs = 1024;
  /// Planning a join costs about as much as copying this many rows piece by piece.
  Index joined_rows = 128;
  /// A transpose changes its order if the lines of the source would not stay in a cache this large.
  Index nearest_cache_bytes = Index{32} * 1024;
  /// From here on the two tensors outgrow a core's own cache, and asking early for lines pays.
  Index prefetch_bytes = Index{384} * 1024;
  /// From here on most lines come from main memory. Only then does a transpose in narrow tiles,
  /// which has less time to spare, ask early for them.
  Index uncached_bytes = Index{3} * 1024 * 1024;
  /// From here on the two tensors outgrow even a large last cache, so the result would not stay
  /// there. While it would, a streamed transpose takes up to four times as long.
  Index streamed_bytes = Index{16} * 1024 * 1024;
  /// Waking the caller's threads can take 100 microseconds, which only a copy this long wins back.
  Index shared_bytes = Index{4} * 1024 * 1024;
  /// A task must be long enough to be worth one more thread.
  Index task_bytes = Index{512} * 1024;
  /// The most that a tile of one operand takes in a buffer.
  Index staged_bytes = kBufferBytes;
};

}  // namespace stridewise::internal

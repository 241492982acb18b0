// Cuts a transpose into blocks, each side of which may span several axes.
#pragma once

#include <algorithm>

#include "copy/problem.h"

namespace stridewise::internal {

/// The bytes along one side of a tile: what every instruction set can shuffle at once.
inline constexpr Index kTileBytes = 16;

inline constexpr Index kCacheLineBytes = 64;

/// Runs this wide take so little shuffling that their transpose is all loads and stores.
inline constexpr Index kWideRunBytes = 8;

/// The most runs along one side of a block, which bounds its tables on the stack.
inline constexpr Index kMaxSideRuns = 384;

/// Axes that are contiguous, one after another, in one of the two tensors. A block takes all of
/// each but the last, and `chunk` positions of the last.
struct Side {
  /// Each axis at least doubles the side, and only the last may take it past `kMaxSideRuns`.
  static constexpr size_t kMaxAxes = 10;

  Index runs() const { return inner_runs * chunk; }
  size_t last() const { return axes[count - 1]; }

  uint8_t axes[kMaxAxes];
  size_t count;
  /// The product of the sizes of all but the last axis.
  Index inner_runs;
  Index chunk;
};

struct Tiling {
  Index shorter_side_runs() const { return std::min(to_side.runs(), from_side.runs()); }

  /// Contiguous in the destination.
  Side to_side;
  /// Contiguous in the source.
  Side from_side;
  /// An axis that each block takes whole, or one of size 1.
  Axis layers;
  /// A bit for each axis that is on either side, or is the layers.
  uint32_t taken;
};

/// Where the two tensors are, and how the destination is written.
enum class Traffic : uint8_t { Cached, Uncached, Streamed };

/// For a problem that is contiguous along axis 0 in the destination, and along another axis,
/// `source_axis`, in the source. Blocks that are to be streamed read few lines of the source.
Tiling make_tiling(const Problem& problem, size_t source_axis, Traffic traffic);

}  // namespace stridewise::internal

// Describes a small block of the destination as byte shuffles of the source.
#pragma once

#include "copy/problem.h"

namespace stridewise::internal {

/// A block is all of the axes before `axis` and `chunk` positions of that one, with no gap in the
/// destination. Each of its vectors is gathered from a few windows of the source. The last vector
/// ends where the block does, so it may overlap the one before.
struct ShuffleTable {
  static constexpr Index kVectorBytes = 16;
  /// Enough for the loop over a block's vectors to outweigh the loop over blocks.
  static constexpr Index kMaxVectors = 24;
  static constexpr Index kMaxWindows = 4;
  /// In a mask, a byte that another window supplies.
  static constexpr uint8_t kElsewhere = 0x80;

  struct Vector {
    /// For each byte of the vector, which byte of the window it is.
    alignas(kVectorBytes) uint8_t masks[kMaxWindows][kVectorBytes];
    /// From the block's first run. No window reaches beyond the block's own source.
    Index window_offsets[kMaxWindows];
    Index to_offset;
  };

  size_t axis;
  Index chunk;
  Index vector_count;
  /// The most that any vector needs; those that need fewer have idle ones.
  Index window_count;
  Vector vectors[kMaxVectors];
};

/// Fills `table` for a problem that is contiguous along axis 0 in the destination. Returns false if
/// a block would not reach `needed_axis`, or if the source is too scattered for shuffles to pay.
bool make_shuffle_table(const Problem& problem, size_t needed_axis, ShuffleTable& table);

}  // namespace stridewise::internal

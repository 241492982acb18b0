// Walks a space in tiles of a bounded size.
#pragma once

#include <algorithm>

#include "tiles/space.h"

namespace stridewise::internal {

/// A tile is all of the innermost loops, and a chunk of the next.
class Tiles {
 public:
  /// Tiles have at most `most_elements`, which is positive, and span at most `most_loops`.
  Tiles(const Space& space, Index most_elements, size_t most_loops = kTensorDimensionLimit);

  /// How many loops a tile spans.
  size_t rank() const { return last_ + 1; }
  /// Whether there is only one tile.
  bool is_whole() const { return rank() == space_.rank() && chunk_ == space_[last_].size; }
  Index largest_count() const { return inner_count_ * chunk_; }

  /// The elements in the present tile.
  Index count() const { return inner_count_ * length(); }
  /// Where it starts in an operand, in elements.
  Index offset(size_t operand) const { return offsets_[operand]; }
  /// Adds its loops to a view of that operand, the outermost first, and advances the view to it.
  void extend(View& view, size_t operand) const;

  /// Moves to the next tile. After the last, it returns false and is at the first again.
  bool next();

 private:
  Index length() const { return std::min(chunk_, space_[last_].size - positions_[last_]); }

  const Space& space_;
  size_t last_ = 0;
  Index inner_count_ = 1;
  Index chunk_;
  Index offsets_[kMaxOperands];
  Index positions_[kTensorDimensionLimit];
};

}  // namespace stridewise::internal

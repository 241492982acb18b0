// Walks the blocks of a transpose.
#pragma once

#include "copy/plan/tiling.h"

namespace stridewise::internal {

/// The bytes from one place in each tensor to another.
struct Hop {
  Index to;
  Index from;
};

/// Run `j` of the source's line `i` goes to run `i` of the destination's line `j`. Line `i` of the
/// source starts at `from + from_lines[i]`, and line `j` of the destination at `to + to_lines[j]`.
struct Block {
  std::byte* to;
  const std::byte* from;
  const Index* to_lines;
  const Index* from_lines;
  /// How many lines the destination has, and so how many runs a line of the source has.
  Index to_count;
  Index from_count;
  /// The same again at each position of this axis, so that small blocks share one call.
  Axis layers;
  /// From the last layer to the next block.
  Hop next;
  bool prefetch;

  /// From the start of a layer to the start of the layer or block that follows it.
  Hop after_layer(Index layer) const {
    return layer + 1 < layers.size ? Hop{layers.to_step, layers.from_step} : next;
  }

  /// From the start of the destination's line `j` to that of the line `count` later or, if there is
  /// none, to what follows the layer.
  Hop after_lines(Index layer, Index j, Index count, Index run_bytes) const {
    if (j + count < to_count) return {to_lines[j + count] - to_lines[j], count * run_bytes};
    const Hop start = after_layer(layer);
    return {start.to - to_lines[j], start.from - j * run_bytes};
  }
};

using CopyBlock = void (*)(const Block& block, Index run_bytes);

/// Calls `copy_block` on blocks that cover the problem. A block's sides are no shorter than
/// a cache line unless the tiling's are; to keep them so, the last block may overlap another.
void for_each_block(const Problem& problem, const Tiling& tiling, bool prefetch, std::byte* to,
                    const std::byte* from, CopyBlock copy_block);

}  // namespace stridewise::internal

// Walks the blocks of a transpose, and fetches each ahead of its turn.
#pragma once

#include "copy/plan/tiling.h"

namespace stridewise::internal {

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
};

/// Asks for the lines of one side of a block a few at a time, so that the wait for memory is spread
/// over the work on the block before.
class LineFetcher {
 public:
  /// Fetches nothing.
  LineFetcher() = default;
  LineFetcher(const std::byte* base, const Index* lines, Index count, Index line_bytes)
      : base_(base),
        next_(lines),
        end_(line_bytes >= kShortestLineBytes ? lines + count : lines),
        line_bytes_(line_bytes) {}

  bool done() const { return next_ == end_; }

  /// Keeps pace with `bytes` more of work.
  void advance(Index bytes) {
    if (next_ == end_) return;
    for (credit_ += bytes; credit_ > 0 && next_ != end_; credit_ -= line_bytes_) {
      const std::byte* const line = base_ + *next_++;
      for (Index at = 0; at < line_bytes_; at += kCacheLineBytes)
        __builtin_prefetch(line + at, 0, 2);
      __builtin_prefetch(line + line_bytes_ - 1, 0, 2);
    }
  }

 private:
  // Shorter lines lie side by side, where the hardware fetches them unasked.
  static constexpr Index kShortestLineBytes = 96;

  const std::byte* base_ = nullptr;
  const Index* next_ = nullptr;
  const Index* end_ = nullptr;
  Index line_bytes_ = 0;
  Index credit_ = 0;
};

struct BlockFetcher {
  bool done() const { return source.done() && destination.done(); }

  void advance(Index bytes) {
    source.advance(bytes);
    destination.advance(bytes);
  }

  LineFetcher source;
  LineFetcher destination;
};

/// Copies a block, and advances `ahead` by the bytes that it copies as it goes.
using CopyBlock = void (*)(const Block& block, Index run_bytes, BlockFetcher& ahead);

/// Calls `copy_block` on blocks that cover the problem. A block's sides are no shorter than
/// a cache line unless the tiling's are; to keep them so, the last block may overlap another.
void for_each_block(const Problem& problem, const Tiling& tiling, bool prefetch, std::byte* to,
                    const std::byte* from, CopyBlock copy_block);

}  // namespace stridewise::internal

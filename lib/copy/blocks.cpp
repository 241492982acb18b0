#include "copy/blocks.h"

#include <algorithm>

namespace stridewise::internal {
namespace {

// Where the lines of the other tensor start, for each run along a side.
void list_lines(const Problem& problem, const Side& side, Index Axis::* step, Index* lines) {
  lines[0] = 0;
  Index count = 1;
  for (size_t i = 0; i < side.count; ++i) {
    const Axis& axis = problem.axes[side.axes[i]];
    const Index total = count * (i + 1 == side.count ? side.chunk : axis.size);
    const Index stride = axis.*step;
    if (count == 1) {
      // The usual case, in which no entry waits to be read back.
      for (Index at = 1, line = 0; at < total; ++at) lines[at] = line += stride;
    } else {
      for (Index at = count; at < total; ++at) lines[at] = lines[at - count] + stride;
    }
    count = total;
  }
}

// One loop over blocks: along an axis of neither side, or along the last axis of one, by chunks.
struct Loop {
  Axis axis;
  Index chunk;
  // The fewest positions that a block may take.
  Index least;
  Index position;

  Index start() const { return std::min(position, axis.size - least); }
  Index length() const { return std::min(chunk, axis.size - start()); }
};

class Walk {
 public:
  Walk(const Problem& problem, const Tiling& tiling) : tiling_(tiling) {
    for (size_t axis = 0; axis < problem.rank; ++axis) {
      if (axis == tiling.to_side.last()) {
        to_loop_ = add(problem, tiling.to_side);
      } else if (axis == tiling.from_side.last()) {
        from_loop_ = add(problem, tiling.from_side);
      } else if ((tiling.taken >> axis & 1U) == 0) {
        loops_[count_++] = {problem.axes[axis], 1, 1, 0};
      }
    }
  }

  // Moves `block` to the next position. Returns false after the last.
  bool advance(Block& block) {
    for (size_t i = 0; i < count_; ++i) {
      Loop& loop = loops_[i];
      const Index before = loop.start();
      const bool more = loop.axis.size - loop.position > loop.chunk;
      loop.position = more ? loop.position + loop.chunk : 0;
      block.to += (loop.start() - before) * loop.axis.to_step;
      block.from += (loop.start() - before) * loop.axis.from_step;
      if (!more) continue;
      block.from_count = tiling_.to_side.inner_runs * loops_[to_loop_].length();
      block.to_count = tiling_.from_side.inner_runs * loops_[from_loop_].length();
      return true;
    }
    return false;
  }

 private:
  size_t add(const Problem& problem, const Side& side) {
    const Index position_bytes = side.inner_runs * problem.run_bytes;
    const bool whole = side.chunk == problem.axes[side.last()].size;
    const Index least = whole ? side.chunk : (kCacheLineBytes - 1) / position_bytes + 1;
    loops_[count_] = {problem.axes[side.last()], side.chunk, std::min(least, side.chunk), 0};
    return count_++;
  }

  const Tiling& tiling_;
  Loop loops_[kMaxViewRank];
  size_t count_ = 0;
  size_t to_loop_ = 0;
  size_t from_loop_ = 0;
};

}  // namespace

void for_each_block(const Problem& problem, const Tiling& tiling, bool prefetch, std::byte* to,
                    const std::byte* from, CopyBlock copy_block) {
  // Every block has the same lines relative to its own start, so they are listed once.
  Index to_lines[kMaxSideRuns];
  Index from_lines[kMaxSideRuns];
  list_lines(problem, tiling.from_side, &Axis::to_step, to_lines);
  list_lines(problem, tiling.to_side, &Axis::from_step, from_lines);

  Walk walk(problem, tiling);
  const Axis layers = tiling.layers;
  Block next{to,     from, to_lines, from_lines, tiling.from_side.runs(), tiling.to_side.runs(),
             layers, {},   prefetch};
  for (bool more = true; more;) {
    Block block = next;
    more = walk.advance(next);
    block.next = {next.to - block.to - (layers.size - 1) * layers.to_step,
                  next.from - block.from - (layers.size - 1) * layers.from_step};
    copy_block(block, problem.run_bytes);
  }
}

}  // namespace stridewise::internal

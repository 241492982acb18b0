// The Squares and Stream strategies: transposes that outgrow the cache, a cache line at a time.
// Included once for each instruction set, by backends.cpp.

#include <hwy/cache_control.h>

#include "copy/blocks.h"
#include "copy/plan/plan.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

// So many lines of each tensor are asked for and not yet used: enough to cover the wait for memory.
constexpr Index kLinesAhead = 32;

// Goes down strips of the source in squares that are a cache line each way, and prefetches a later
// square. It asks for the last bytes, since the first may lie in a line that has been used already.
template <Index RunBytes, Memory Use>
void transpose_squares(const Block& block, Index /*run_bytes*/) {
  constexpr Index kSide = kCacheLineBytes / RunBytes;
  // Wider tiles of bytes would need more registers than there are.
  constexpr Index kWidth = std::min<Index>(kVectorBytes / RunBytes, 32);
  using Tiles = Tile<RunBytes, kSide, kWidth, Use>;
  // Stores of bytes could alias the block, so the loops read a copy.
  const auto [to, from, to_lines, from_lines, to_count, from_count, layers, next, fetches] = block;
  const Index last_i = from_count - kSide;
  const Index end_i = (from_count + kSide - 1) / kSide * kSide;
  const Index lead = std::min(std::max(kLinesAhead, kSide), end_i);
  for (Index layer = 0; layer < layers.size; ++layer) {
    std::byte* const layer_to = to + layer * layers.to_step;
    const std::byte* const layer_from = from + layer * layers.from_step;
    for (Index strip = 0; strip < to_count; strip += kSide) {
      const Hop next_strip = block.after_lines(layer, strip, kSide, RunBytes);
      for (Index next_i = 0; next_i < end_i; next_i += kSide) {
        const Index i = std::min(next_i, last_i);
        const bool wraps = next_i + lead >= end_i;
        const Index later = std::min(next_i + lead - (wraps ? end_i : 0), last_i);
        const Hop hop = wraps ? next_strip : Hop{};
        Lookahead ahead{Hint(layer_to) + hop.to + ((later + kSide) * RunBytes - 1),
                        Hint(layer_from) + hop.from + (from_lines[later] - from_lines[i]) +
                            ((strip + kSide) * RunBytes - 1),
                        0};
        Index next_j = strip;
        do {
          const Index j = std::min(next_j, to_count - kWidth);
          Tiles::copy(layer_to + i * RunBytes, to_lines + j, layer_from + j * RunBytes,
                      from_lines + i, &ahead);
          next_j += kWidth;
        } while (++ahead.share < Tiles::kAbreast && next_j < to_count);
      }
    }
  }
}

// By the logarithm of the run's bytes.
constexpr CopyBlock kPrefetchedSquares[] = {transpose_squares<1, Memory::Prefetched>,
                                            transpose_squares<2, Memory::Prefetched>,
                                            transpose_squares<4, Memory::Prefetched>};
constexpr CopyBlock kStreamedSquares[] = {
    transpose_squares<1, Memory::Streamed>, transpose_squares<2, Memory::Streamed>,
    transpose_squares<4, Memory::Streamed>, transpose_squares<8, Memory::Streamed>,
    transpose_squares<16, Memory::Streamed>};

void squares(const Problem& problem, const Plan& plan, std::byte* to, const std::byte* from) {
  const int width = std::countr_zero(static_cast<size_t>(problem.run_bytes));
  const bool streams = plan.strategy == Strategy::Stream;
  for_each_block(problem, plan.tiling, plan.prefetch, to, from,
                 streams ? kStreamedSquares[width] : kPrefetchedSquares[width]);
  // Other threads might otherwise see the copy end before they see its bytes.
  if (streams) hwy::FlushStream();
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

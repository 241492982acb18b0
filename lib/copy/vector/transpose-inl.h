// The Transpose strategy: covers each block with the largest tiles that suit it.
// Included once for each instruction set, by backends.cpp.

#include "copy/blocks.h"
#include "copy/plan/plan.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

// Writes `Width` lines of the destination at a time, from end to end. At an edge the last tile goes
// back over the one before, so that it is whole.
template <Index RunBytes, Index Height, Index Width>
void transpose_tiles(const Block& block, Index /*run_bytes*/) {
  constexpr Index kLineRuns = kCacheLineBytes / RunBytes;
  // Stores of bytes could alias the block, so the loops read a copy.
  const auto [to, from, to_lines, from_lines, to_count, from_count, layers, next, fetches] = block;
  for (Index layer = 0; layer < layers.size; ++layer) {
    std::byte* const layer_to = to + layer * layers.to_step;
    for (Index next_j = 0; next_j < to_count; next_j += Width) {
      const Index j = std::min(next_j, to_count - Width);
      const std::byte* const column = from + (layer * layers.from_step + j * RunBytes);
      // A tile of wide runs is little but its stores, between which these would be read again.
      constexpr bool kHoldsLines = RunBytes >= kWideRunBytes;
      Index held[size_t{Width}];
      if constexpr (kHoldsLines) std::memcpy(held, to_lines + j, sizeof held);
      const Index* const lines = kHoldsLines ? held : to_lines + j;
      const Hop hop = fetches ? block.after_layer(layer) : Hop{};
      for (Index next_i = 0; next_i < from_count; next_i += Height) {
        const Index i = std::min(next_i, from_count - Height);
        if (fetches) {
          // Of the tiles that share cache lines, the first asks for those of the next block.
          if (next_i % kLineRuns == 0)
            fetch_lines<Width>(Hint(layer_to + i * RunBytes) + hop.to, lines);
          if (next_j % kLineRuns == 0) fetch_lines<Height>(Hint(column) + hop.from, from_lines + i);
        }
        Tile<RunBytes, Height, Width>::copy(layer_to + i * RunBytes, lines, column, from_lines + i);
      }
    }
  }
}

// Shorter runs take longer to copy one by one than memory takes to deliver them.
constexpr Index kShortestPrefetchedRunBytes = 8;

// For runs that are no lane, and for blocks too small for any tile.
template <typename Run>
struct TransposeRuns {
  static void run(const Block& block, Index run_bytes) {
    const auto [to, from, to_lines, from_lines, to_count, from_count, layers, next, fetches] =
        block;
    const Index bytes = Run::length(run_bytes);
    for (Index layer = 0; layer < layers.size; ++layer) {
      for (Index j = 0; j < to_count; ++j) {
        std::byte* const line = to + (layer * layers.to_step + to_lines[j]);
        const std::byte* const column = from + (layer * layers.from_step + j * bytes);
        Index i = 0;
        if (fetches && bytes >= kShortestPrefetchedRunBytes) {
          const Hop hop = block.after_lines(layer, j, 1, bytes);
          for (; i < from_count; ++i)
            copy_and_fetch(line + i * bytes, column + from_lines[i], bytes, hop);
        }
        // Away from the block's last line and column, the next run is there to spill into.
        if constexpr (Run::kSpillingMoveBytes != 0) {
          const Index spilling = j + 1 < to_count ? from_count - 1 : 0;
          HWY_UNROLL(4)
          for (; i < spilling; ++i)
            move<Run::kSpillingMoveBytes>(line + i * bytes, column + from_lines[i]);
        }
        for (; i < from_count; ++i) Run::copy(line + i * bytes, column + from_lines[i], bytes);
      }
    }
  }

  static HWY_INLINE void copy_and_fetch(std::byte* to, const std::byte* from, Index bytes,
                                        Hop hop) {
    Index at = 0;
    do {
      at += kCacheLineBytes;
      (Hint(to) + hop.to + (at - 1)).fetch();
      (Hint(from) + hop.from + (at - 1)).fetch();
    } while (at < bytes);
    Run::copy(to, from, bytes);
  }
};

// A tile of so many bytes each way, cut down to this instruction set's vectors.
template <Index RunBytes, Index HeightBytes, Index WidthBytes>
consteval TileKind kind() {
  constexpr Index kHeight = std::min(HeightBytes, kVectorBytes) / RunBytes;
  constexpr Index kWidth = std::min(WidthBytes, kVectorBytes) / RunBytes;
  return {kHeight, kWidth, transpose_tiles<RunBytes, kHeight, kWidth>};
}

// The widest tiles of narrow runs are left out: they need more registers than there are.
// clang-format off
constexpr TileKind kTilesOf16[] = {kind<16, 64, 64>(), kind<16, 64, 16>(), kind<16, 32, 32>()};
constexpr TileKind kTilesOf8[] = {
    kind<8, 64, 64>(), kind<8, 64, 16>(), kind<8, 32, 32>(), kind<8, 32, 16>(), kind<8, 16, 16>()};
constexpr TileKind kTilesOf4[] = {
    kind<4, 64, 64>(), kind<4, 64, 32>(), kind<4, 64, 16>(), kind<4, 32, 32>(), kind<4, 32, 16>(),
    kind<4, 16, 16>(), kind<4, 16, 8>(),  kind<4, 8, 16>()};
constexpr TileKind kTilesOf2[] = {
    kind<2, 64, 32>(), kind<2, 64, 16>(), kind<2, 32, 16>(), kind<2, 16, 16>(), kind<2, 32, 8>(),
    kind<2, 16, 8>(),  kind<2, 8, 16>(),  kind<2, 8, 8>(),   kind<2, 16, 4>(),  kind<2, 4, 16>()};
constexpr TileKind kTilesOf1[] = {
    kind<1, 64, 32>(), kind<1, 64, 16>(), kind<1, 32, 16>(), kind<1, 16, 16>(), kind<1, 32, 8>(),
    kind<1, 16, 8>(),  kind<1, 8, 16>(),  kind<1, 8, 8>(),   kind<1, 16, 4>(),  kind<1, 4, 16>(),
    kind<1, 4, 4>(),   kind<1, 16, 2>(),  kind<1, 2, 16>()};
// clang-format on

ArrayRef<TileKind> tiles_of(Index run_bytes) {
  switch (run_bytes) {
    case 1:
      return kTilesOf1;
    case 2:
      return kTilesOf2;
    case 4:
      return kTilesOf4;
    case 8:
      return kTilesOf8;
    case 16:
      // A tile of one run would gain nothing.
      return {kTilesOf16, kVectorBytes > kTileBytes ? std::size(kTilesOf16) : 0};
    default:
      return {};
  }
}

void transpose(const Problem& problem, const Plan& plan, std::byte* to, const std::byte* from) {
  const CopyBlock tiles = choose_tiles(tiles_of(problem.run_bytes), plan.tiling);
  for_each_block(problem, plan.tiling, plan.prefetch, to, from,
                 tiles != nullptr ? tiles : job_for_run<TransposeRuns>(problem.run_bytes));
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

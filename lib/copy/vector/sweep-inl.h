// The Sweep strategy: a transpose that reads a few lines of the source at a time, from end to end.
// Included once for each instruction set, by backends.cpp.

#include "copy/blocks.h"
#include "copy/plan/plan.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

// Each pass reads `Height` lines, and prefetches for the next. At an edge the last tile goes back
// over the one before, so that it is whole.
template <Index RunBytes, Index Height, Index Width>
void sweep_tiles(const Block& block, Index /*run_bytes*/) {
  constexpr Index kLineRuns = kCacheLineBytes / RunBytes;
  // Stores of bytes could alias the block, so the loops read a copy.
  const auto [to, from, to_lines, from_lines, to_count, from_count, layers, next, fetches] = block;
  for (Index layer = 0; layer < layers.size; ++layer) {
    std::byte* const layer_to = to + layer * layers.to_step;
    const std::byte* const layer_from = from + layer * layers.from_step;
    for (Index next_i = 0; next_i < from_count; next_i += Height) {
      const Index i = std::min(next_i, from_count - Height);
      // So few lines stay in registers.
      constexpr bool kHoldsLines = Height <= 8;
      Index held[size_t{Height}];
      if constexpr (kHoldsLines) std::memcpy(held, from_lines + i, sizeof held);
      const Index* const lines = kHoldsLines ? held : from_lines + i;

      // It asks for the last bytes, since the first may lie in a line that has been used already.
      const bool is_last = next_i + Height >= from_count;
      const Index later = is_last ? 0 : std::min(next_i + Height, from_count - Height);
      const Hop hop = is_last ? block.after_layer(layer) : Hop{};
      const Hint to_ahead = Hint(layer_to) + hop.to + ((later + Height) * RunBytes - 1);
      const Hint from_ahead = Hint(layer_from) + hop.from + (kCacheLineBytes - 1);
      for (Index next_j = 0; next_j < to_count; next_j += Width) {
        const Index j = std::min(next_j, to_count - Width);
        if (fetches) {
          fetch_lines<Width>(to_ahead, to_lines + j);
          if (next_j % kLineRuns == 0)
            fetch_lines<Height>(from_ahead + j * RunBytes, from_lines + later);
        }
        Tile<RunBytes, Height, Width>::copy(layer_to + i * RunBytes, to_lines + j,
                                            layer_from + j * RunBytes, lines);
      }
    }
  }
}

// A tile of so many bytes each way. It keeps its height in every instruction set: a cache line of
// the destination that it left half written would be gone before the next pass.
template <Index RunBytes, Index HeightBytes, Index WidthBytes>
consteval TileKind swept() {
  constexpr Index kHeight = HeightBytes / RunBytes;
  constexpr Index kWidth = std::min(WidthBytes, kVectorBytes) / RunBytes;
  return {kHeight, kWidth, sweep_tiles<RunBytes, kHeight, kWidth>};
}

// The last of each fits any block: a side has two runs or more, and that of the source a whole
// lane.
// clang-format off
constexpr TileKind kSweepsOf2[] = {
    swept<2, 64, 32>(), swept<2, 32, 32>(), swept<2, 16, 16>(), swept<2, 8, 16>(), swept<2, 4, 16>()};
constexpr TileKind kSweepsOf4[] = {
    swept<4, 64, 64>(), swept<4, 32, 32>(), swept<4, 16, 16>(), swept<4, 8, 16>()};
constexpr TileKind kSweepsOf8[] = {swept<8, 64, 64>(), swept<8, 32, 32>(), swept<8, 16, 16>()};
constexpr TileKind kSweepsOf16[] = {swept<16, 64, 64>(), swept<16, 32, 32>()};
// clang-format on

// By the logarithm of the run's bytes, from 2 on.
constexpr ArrayRef<TileKind> kSweeps[] = {kSweepsOf2, kSweepsOf4, kSweepsOf8, kSweepsOf16};

void sweep(const Problem& problem, const Plan& plan, std::byte* to, const std::byte* from) {
  const int width = std::countr_zero(static_cast<size_t>(problem.run_bytes));
  const CopyBlock tiles = choose_tiles(kSweeps[width - 1], plan.tiling);
  precondition(tiles != nullptr);
  for_each_block(problem, plan.tiling, plan.prefetch, to, from, tiles);
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

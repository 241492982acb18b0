// The Transpose strategy: tiles of a block are turned over in registers.
// Included once for each instruction set, by backends.cpp.

#include "copy/blocks.h"
#include "copy/plan/plan.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

// A tile takes `Width` runs from each of `Height` lines of the source. Both are powers of two, and
// at most `kTileBytes` of runs. A wider vector holds several tiles of full height, one in each of
// its 16-byte lanes, so that no shuffle crosses a lane and each store is a whole vector.
template <Index RunBytes, Index Height, Index Width>
struct Tile {
  static constexpr Index kFull = kTileBytes / RunBytes;

  template <Index Bytes>
  static HWY_INLINE auto load_lanes(const std::byte* from, const Index* lines) {
    const Tag<Bytes, RunBytes> d;
    if constexpr (Bytes > kTileBytes) {
      const Index* const upper = lines + Bytes / 2 / RunBytes;
      return hn::Combine(d, load_lanes<Bytes / 2>(from, upper), load_lanes<Bytes / 2>(from, lines));
    } else if constexpr (Width == kFull) {
      return load(d, from + *lines);
    } else {
      return load_repeated<Width * RunBytes>(d, from + *lines);
    }
  }

  // Each round is a perfect shuffle, and log2(Height) of them transpose. The compiler drops the
  // shuffles whose results a narrow tile does not store.
  template <Index Rounds, typename D, typename... V>
  static HWY_INLINE void turn(D d, std::byte* to, const Index* to_lines, V... vectors) {
    const hn::Vec<D> rows[] = {vectors...};
    if constexpr (Rounds > 0) {
      turn_once<Rounds>(d, to, to_lines, rows, std::make_integer_sequence<Index, Height>());
    } else if constexpr (Height == kFull) {
      HWY_UNROLL(16)
      for (Index j = 0; j < Width; ++j) store(rows[j], to + to_lines[j]);
    } else {
      // Each vector holds several short lines.
      constexpr Index kLineBytes = Height * RunBytes;
      HWY_ALIGN std::byte lines[size_t{std::max(Width * kLineBytes, kTileBytes)}];
      HWY_UNROLL(16)
      for (Index at = 0; at < Width * kLineBytes; at += kTileBytes)
        store(rows[at / kTileBytes], lines + at);
      HWY_UNROLL(16)
      for (Index j = 0; j < Width; ++j) move<kLineBytes>(to + to_lines[j], lines + j * kLineBytes);
    }
  }

  template <Index Rounds, typename D, Index... I>
  static HWY_INLINE void turn_once(D d, std::byte* to, const Index* to_lines,
                                   const hn::Vec<D>* rows,
                                   std::integer_sequence<Index, I...> /*each*/) {
    turn<Rounds - 1>(
        d, to, to_lines,
        (I % 2 == 0 ? hn::InterleaveLower(d, rows[I / 2], rows[I / 2 + Height / 2])
                    : hn::InterleaveUpper(d, rows[I / 2], rows[I / 2 + Height / 2]))...);
  }

  template <Index Bytes, Index... I>
  static HWY_INLINE void copy(std::byte* to, const Index* to_lines, const std::byte* from,
                              const Index* from_lines,
                              std::integer_sequence<Index, I...> /*each*/) {
    turn<std::countr_zero(size_t{Height})>(Tag<Bytes, RunBytes>(), to, to_lines,
                                           load_lanes<Bytes>(from, from_lines + I)...);
  }
};

// Writes `Width` lines of the destination at a time, from end to end. At an edge the last tile goes
// back over the one before, so that it is whole.
template <Index RunBytes, Index Height, Index Width>
void transpose_tiles(const Block& block, Index /*run_bytes*/, BlockFetcher ahead) {
  using Tiles = Tile<RunBytes, Height, Width>;
  constexpr auto kEach = std::make_integer_sequence<Index, Height>();
  constexpr bool kWide = Height == Tiles::kFull && kVectorBytes > kTileBytes;
  const auto [to, from, to_lines, from_lines, to_count, from_count] = block;

  for (Index next_j = 0; next_j < to_count; next_j += Width) {
    const Index j = std::min(next_j, to_count - Width);
    const std::byte* const column = from + j * RunBytes;
    Index next_i = 0;
    if constexpr (kWide) {
      constexpr Index kRuns = kVectorBytes / RunBytes;
      // One wide tile that overlaps is quicker than two narrow ones.
      for (; from_count >= kRuns && from_count - next_i > Height; next_i += kRuns) {
        const Index i = std::min(next_i, from_count - kRuns);
        ahead.advance(kVectorBytes * Width);
        Tiles::template copy<kVectorBytes>(to + i * RunBytes, to_lines + j, column, from_lines + i,
                                           kEach);
      }
    }
    for (; next_i < from_count; next_i += Height) {
      const Index i = std::min(next_i, from_count - Height);
      ahead.advance(Height * RunBytes * Width);
      Tiles::template copy<kTileBytes>(to + i * RunBytes, to_lines + j, column, from_lines + i,
                                       kEach);
    }
  }
}

// For runs that are no lane, and for blocks too small for any tile.
template <typename Run>
struct TransposeRuns {
  static void run(const Block& block, Index run_bytes, BlockFetcher ahead) {
    const auto [to, from, to_lines, from_lines, to_count, from_count] = block;
    for (Index j = 0; j < to_count; ++j) {
      ahead.advance(from_count * run_bytes);
      std::byte* const line = to + to_lines[j];
      const std::byte* const column = from + j * run_bytes;
      for (Index i = 0; i < from_count; ++i)
        Run::copy(line + i * run_bytes, column + from_lines[i], run_bytes);
    }
  }
};

struct TileKind {
  Index run_bytes;
  Index height;
  Index width;
  CopyBlock copy_block;
};

template <Index RunBytes, Index Height, Index Width>
constexpr TileKind kTile{RunBytes, Height, Width, transpose_tiles<RunBytes, Height, Width>};

// For each width of run, from the largest tile down.
constexpr TileKind kTileKinds[] = {
    kTile<8, 2, 2>,                                     //
    kTile<4, 4, 4>,   kTile<4, 4, 2>,  kTile<4, 2, 4>,  //
    kTile<2, 8, 8>,   kTile<2, 8, 4>,  kTile<2, 4, 8>,  kTile<2, 4, 4>,  kTile<2, 8, 2>,
    kTile<2, 2, 8>,  //
    kTile<1, 16, 16>, kTile<1, 16, 8>, kTile<1, 8, 16>, kTile<1, 8, 8>,  kTile<1, 16, 4>,
    kTile<1, 4, 16>,  kTile<1, 4, 4>,  kTile<1, 16, 2>, kTile<1, 2, 16>,
};

CopyBlock choose_tiles(Index run_bytes, const Tiling& tiling) {
  for (const TileKind& kind : kTileKinds) {
    if (kind.run_bytes == run_bytes && kind.height <= tiling.to_side.runs() &&
        kind.width <= tiling.from_side.runs()) {
      return kind.copy_block;
    }
  }
  return job_for_run<TransposeRuns>(run_bytes);
}

void transpose(const Problem& problem, const Plan& plan, std::byte* to, const std::byte* from) {
  for_each_block(problem, plan.tiling, plan.prefetch, to, from,
                 choose_tiles(problem.run_bytes, plan.tiling));
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

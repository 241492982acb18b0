// Transposes one tile in registers.
// Included once for each instruction set, by backends.cpp.

#include <utility>

#include "copy/plan/tiling.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

// How a tile treats the cache. Streamed stores pass it by, and must fill aligned cache lines.
enum class Memory { Cached, Prefetched, Streamed };

// Where a later tile would start, were its lines as far apart as this one's.
struct Lookahead {
  Hint to;
  Hint from;
  // Tiles that read the same cache lines share out the asking; this is a tile's place among them.
  Index share;
};

// A tile takes `Width` runs from each of `Height` lines of the source, both powers of two, and
// stores `Width` lines of `Height` runs.
//
// Shuffles are quick only within 16-byte lanes. So the work is done on squares of one lane by one
// lane, side by side in a vector, and whole lanes are put in place before or after.
template <Index RunBytes, Index Height, Index Width, Memory Use = Memory::Cached>
class Tile {
 public:
  // So many tiles side by side read a cache line from each line of the source.
  static constexpr Index kAbreast = kCacheLineBytes / (Width * RunBytes);

  // Prefetches go between the loads and between the stores, which a burst of them would stall.
  static HWY_INLINE void copy(std::byte* to, const Index* to_lines, const std::byte* from,
                              const Index* from_lines, const Lookahead* ahead = nullptr) {
    V rows[size_t{kParts * kGroups}][size_t{kRows}];
    STRIDEWISE_UNROLL
    for (Index group = 0; group < kParts * kGroups; ++group) {
      const Index first = group / kGroups * (Height / kParts) + group % kGroups * kRows;
      load_and_turn(from, from_lines + first, rows[group],
                    std::make_integer_sequence<Index, kRows>());
      if constexpr (Use != Memory::Cached) fetch_source(*ahead, from_lines, group);
    }
    if constexpr (Height < kLaneRuns) {
      store_short_lines(rows[0], to, to_lines);
    } else {
      STRIDEWISE_UNROLL
      for (Index j = 0; j < kColumns; ++j) {
        STRIDEWISE_UNROLL
        for (Index lane = 0; lane < kGroups; ++lane) {
          const Index line = to_lines[j + lane * kLaneRuns];
          if constexpr (Use == Memory::Prefetched) (ahead->to + line).fetch();
          STRIDEWISE_UNROLL
          for (Index part = 0; part < kParts; ++part) {
            put(join_lanes(rows + part * kGroups, j, lane), to + (line + part * kBytes));
          }
        }
      }
    }
  }

 private:
  static constexpr Index kLaneRuns = kTileBytes / RunBytes;
  static constexpr Index kBytes = std::clamp(Height * RunBytes, kTileBytes, kVectorBytes);
  // Each line of the destination takes so many vectors.
  static constexpr Index kParts = std::max<Index>(Height * RunBytes / kBytes, 1);
  static constexpr Index kLoadBytes = std::max(Width * RunBytes, kTileBytes);
  // A part's lines are loaded in as many groups as a load has lanes, each of so many vectors.
  static constexpr Index kGroups = kLoadBytes / kTileBytes;
  static constexpr Index kRows = std::min(Height, kLaneRuns);
  static constexpr Index kColumns = std::min(Width, kLaneRuns);
  static_assert(kLoadBytes <= kBytes);

  // A run that is a whole lane is never shuffled, so any type will do for it.
  static constexpr Index kTypeBytes = std::min<Index>(RunBytes, 8);
  using D = Tag<kBytes, kTypeBytes>;
  using V = hn::Vec<D>;

  // A vector that is wider than a load takes its upper part from later lines.
  template <Index Bytes>
  static HWY_INLINE auto gather(const std::byte* from, const Index* lines) {
    const Tag<Bytes, kTypeBytes> d;
    if constexpr (Bytes > kLoadBytes) {
      const Index* const upper = lines + Bytes / 2 / RunBytes;
      return hn::Combine(d, gather<Bytes / 2>(from, upper), gather<Bytes / 2>(from, lines));
    } else if constexpr (Width >= kLaneRuns) {
      return load(d, from + *lines);
    } else {
      return load_repeated<Width * RunBytes>(d, from + *lines);
    }
  }

  template <Index... I>
  static HWY_INLINE void load_and_turn(const std::byte* from, const Index* lines, V* turned,
                                       std::integer_sequence<Index, I...> each) {
    turn<kRows>(turned, each, gather<kBytes>(from, lines + I)...);
  }

  // Each round is a perfect shuffle, and log2(kRows) of them transpose each lane. The compiler
  // drops the shuffles whose results a narrow tile does not store.
  template <Index Remaining, Index... I, typename... Vectors>
  static HWY_INLINE void turn(V* turned, std::integer_sequence<Index, I...> each,
                              Vectors... vectors) {
    if constexpr (Remaining == 1) {
      ((turned[I] = vectors), ...);
    } else {
      const V rows[] = {vectors...};
      turn<Remaining / 2>(
          turned, each,
          (I % 2 == 0 ? hn::InterleaveLower(D(), rows[I / 2], rows[I / 2 + kRows / 2])
                      : hn::InterleaveUpper(D(), rows[I / 2], rows[I / 2 + kRows / 2]))...);
    }
  }

  // The even lanes of two vectors in turn, or their odd lanes.
  static HWY_INLINE V pair_lanes(V first, V second, bool odd) {
    return odd ? hn::OddEvenBlocks(second, hn::SwapAdjacentBlocks(first))
               : hn::OddEvenBlocks(hn::SwapAdjacentBlocks(second), first);
  }

  // Puts together one lane from vector `j` of each group.
  static HWY_INLINE V join_lanes(const V (*groups)[size_t{kRows}], Index j, Index lane) {
    if constexpr (kGroups == 1) {
      return groups[0][j];
    } else if constexpr (kGroups == 2) {
      return pair_lanes(groups[0][j], groups[1][j], lane == 1);
    } else {
      const auto halves = [&](Index group) {
        return lane < 2 ? hn::ConcatLowerLower(D(), groups[group + 2][j], groups[group][j])
                        : hn::ConcatUpperUpper(D(), groups[group + 2][j], groups[group][j]);
      };
      return pair_lanes(halves(0), halves(1), lane % 2 == 1);
    }
  }

  static HWY_INLINE void fetch_source(const Lookahead& ahead, const Index* lines, Index group) {
    constexpr Index kFetches = Height / kAbreast / (kParts * kGroups);
    STRIDEWISE_UNROLL
    for (Index i = group * kFetches; i < (group + 1) * kFetches; ++i) {
      (ahead.from + lines[i * kAbreast + ahead.share]).fetch();
    }
  }

  static HWY_INLINE void put(V vector, std::byte* to) {
    if constexpr (Use == Memory::Streamed) {
      hn::Stream(vector, D(), reinterpret_cast<Unsigned<kTypeBytes>*>(to));
    } else {
      store(vector, to);
    }
  }

  // Each vector holds several whole lines.
  static HWY_INLINE void store_short_lines(const V* rows, std::byte* to, const Index* to_lines) {
    constexpr Index kLineBytes = Height * RunBytes;
    HWY_ALIGN std::byte lines[size_t{std::max(Width * kLineBytes, kTileBytes)}];
    STRIDEWISE_UNROLL
    for (Index at = 0; at < Width * kLineBytes; at += kTileBytes)
      store(rows[at / kTileBytes], lines + at);
    STRIDEWISE_UNROLL
    for (Index j = 0; j < Width; ++j) move<kLineBytes>(to + to_lines[j], lines + j * kLineBytes);
  }
};

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

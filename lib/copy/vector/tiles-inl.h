// Transposes one tile in registers.
// Included once for each instruction set, by backends.cpp.

#include <utility>

#include "copy/plan/tiling.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

// A tile takes `Width` runs from each of `Height` lines of the source, both powers of two, and
// stores `Width` lines of `Height` runs.
//
// Shuffles are quick only within 16-byte lanes. So the work is done on squares of one lane by one
// lane, side by side in a vector, and whole lanes are put in place before or after.
template <Index RunBytes, Index Height, Index Width>
class Tile {
 public:
  static HWY_INLINE void copy(std::byte* to, const Index* to_lines, const std::byte* from,
                              const Index* from_lines) {
    V rows[size_t{kGroups}][size_t{kRows}];
    STRIDEWISE_UNROLL
    for (Index group = 0; group < kGroups; ++group) {
      load_and_turn(from, from_lines + group * kRows, rows[group],
                    std::make_integer_sequence<Index, kRows>());
    }
    if constexpr (Height < kLaneRuns) {
      store_short_lines(rows[0], to, to_lines);
    } else {
      STRIDEWISE_UNROLL
      for (Index j = 0; j < kColumns; ++j) store_lanes(rows, j, to, to_lines + j);
    }
  }

 private:
  static constexpr Index kLaneRuns = kTileBytes / RunBytes;
  static constexpr Index kBytes = std::max(Height * RunBytes, kTileBytes);
  static constexpr Index kLoadBytes = std::max(Width * RunBytes, kTileBytes);
  // The lines are loaded in as many groups as a load has lanes, each of so many vectors.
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

  // Stores the even lanes of two vectors as one line, and their odd lanes as another.
  static HWY_INLINE void store_lane_pairs(V first, V second, std::byte* to, const Index* line) {
    store(hn::OddEvenBlocks(hn::SwapAdjacentBlocks(second), first), to + line[0]);
    store(hn::OddEvenBlocks(second, hn::SwapAdjacentBlocks(first)), to + line[kLaneRuns]);
  }

  // Vector `j` of each group holds a part of the lines `j`, `j + kLaneRuns` and so on.
  static HWY_INLINE void store_lanes(const V (*rows)[size_t{kRows}], Index j, std::byte* to,
                                     const Index* line) {
    if constexpr (kGroups == 1) {
      store(rows[0][j], to + *line);
    } else if constexpr (kGroups == 2) {
      store_lane_pairs(rows[0][j], rows[1][j], to, line);
    } else {
      const D d;
      store_lane_pairs(hn::ConcatLowerLower(d, rows[2][j], rows[0][j]),
                       hn::ConcatLowerLower(d, rows[3][j], rows[1][j]), to, line);
      store_lane_pairs(hn::ConcatUpperUpper(d, rows[2][j], rows[0][j]),
                       hn::ConcatUpperUpper(d, rows[3][j], rows[1][j]), to, line + 2 * kLaneRuns);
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

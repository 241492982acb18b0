// Interleaves a few vectors in registers, and takes them apart again.
// Included once for each instruction set, by backends.cpp.

#include <bit>

#include "copy/plan/plan.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

// Between an odd number of separate vectors and their woven form, in each stretch of `SpanBytes`.
//
// A span holds a power of two of runs. So at any one place in it, each woven vector holds a run of
// a different way. Blends rotate those among the vectors, and one shuffle sorts each way.
template <Index Bytes, Index Ways, Index RunBytes, Index SpanBytes>
class OddWeave {
 public:
  using D = Tag<Bytes>;
  using V = hn::Vec<D>;

  static HWY_INLINE void join(V* vectors) {
    static constexpr auto kPicks = make_picks(true);
    V turned[size_t{Ways}];
    STRIDEWISE_UNROLL
    for (Index way = 0; way < Ways; ++way) turned[way] = pick(vectors[way], kPicks.of[way]);
    rotate(turned, 1);
    STRIDEWISE_UNROLL
    for (Index k = 0; k < Ways; ++k) vectors[k] = turned[k * kRuns % Ways];
  }

  static HWY_INLINE void split(V* vectors) {
    static constexpr auto kPicks = make_picks(false);
    V turned[size_t{Ways}];
    STRIDEWISE_UNROLL
    for (Index k = 0; k < Ways; ++k) turned[k * kRuns % Ways] = vectors[k];
    rotate(turned, Ways - 1);
    STRIDEWISE_UNROLL
    for (Index way = 0; way < Ways; ++way) vectors[way] = pick(turned[way], kPicks.of[way]);
  }

 private:
  static constexpr Index kRuns = SpanBytes / RunBytes;
  static constexpr Index kRounds = std::bit_width(size_t{Ways});
  // Bytes can be shuffled only within a lane, and words across the whole vector.
  static constexpr Index kUnitBytes = SpanBytes == kTileBytes ? 1 : 4;
  using Unit = Unsigned<kUnitBytes>;

  template <typename Entry, Index Count>
  struct Vectors {
    alignas(Bytes) Entry of[size_t{Count}][size_t{Bytes} / sizeof(Entry)];
  };

  static consteval Vectors<Unit, Ways> make_picks(bool joins) {
    constexpr Index kRunUnits = RunBytes / kUnitBytes;
    Vectors<Unit, Ways> picks{};
    for (Index way = 0; way < Ways; ++way) {
      for (Index at = 0; at < Bytes / kUnitBytes; ++at) {
        const Index apart = at % (kRuns * kRunUnits);
        const Index woven = (apart / kRunUnits * Ways + way) % kRuns * kRunUnits + at % kRunUnits;
        picks.of[way][at - apart + (joins ? woven : apart)] =
            static_cast<Unit>(joins ? apart : woven);
      }
    }
    return picks;
  }

  static consteval Vectors<uint8_t, kRounds> make_masks() {
    Vectors<uint8_t, kRounds> masks{};
    for (Index round = 0; round < kRounds; ++round) {
      for (Index at = 0; at < Bytes; ++at) {
        masks.of[round][at] = (at / RunBytes % kRuns % Ways >> round & 1) != 0 ? 0xFF : 0;
      }
    }
    return masks;
  }

  static HWY_INLINE V pick(V vector, const Unit* picks) {
    const Tag<Bytes, kUnitBytes> d;
    if constexpr (kUnitBytes == 1) {
      return hn::TableLookupBytes(vector, hn::Load(d, picks));
    } else {
      const auto indices = hn::IndicesFromVec(d, hn::Load(d, picks));
      return hn::BitCast(D(), hn::TableLookupLanes(hn::BitCast(d, vector), indices));
    }
  }

  // Place `p` of each vector comes from the vector `p * step` further on.
  static HWY_INLINE void rotate(V* vectors, Index step) {
    static constexpr auto kMasks = make_masks();
    STRIDEWISE_UNROLL
    for (Index round = 0; round < kRounds; ++round) {
      const auto moves = hn::MaskFromVec(hn::Load(D(), kMasks.of[round]));
      V before[size_t{Ways}];
      STRIDEWISE_UNROLL
      for (Index k = 0; k < Ways; ++k) before[k] = vectors[k];
      STRIDEWISE_UNROLL
      for (Index k = 0; k < Ways; ++k) {
        vectors[k] = hn::IfThenElse(moves, before[(k + (step << round)) % Ways], before[k]);
      }
    }
  }
};

// Runs narrower than a word are woven within lanes, and then the lanes are woven as runs.
template <Index Bytes, Index RunBytes>
constexpr Index kOuterRunBytes = RunBytes >= 4 || Bytes == kTileBytes ? RunBytes : kTileBytes;

// Highway weaves two and four ways well, and three where the CPU has an instruction for it.
template <Index Ways>
constexpr bool kByHighway = Ways % 2 == 0 || (Ways == 3 && HWY_ARCH_ARM);

// Stores `Ways` vectors, each from `place_of(way)`, run by run in turn.
template <Index Bytes, Index RunBytes, Index Ways, typename PlaceOf>
HWY_INLINE void interleave_vectors(std::byte* to, PlaceOf place_of) {
  const Tag<Bytes, kByHighway<Ways> ? RunBytes : 1> d;
  auto* const woven = reinterpret_cast<Unsigned<RunBytes>*>(to);
  hn::Vec<decltype(d)> vectors[size_t{Ways}];
  STRIDEWISE_UNROLL
  for (Index way = 0; way < Ways; ++way) vectors[way] = load(d, place_of(way));
  if constexpr (!kByHighway<Ways>) {
    constexpr Index kOuter = kOuterRunBytes<Bytes, RunBytes>;
    if constexpr (kOuter != RunBytes) OddWeave<Bytes, Ways, RunBytes, kOuter>::join(vectors);
    OddWeave<Bytes, Ways, kOuter, Bytes>::join(vectors);
    STRIDEWISE_UNROLL
    for (Index k = 0; k < Ways; ++k) store(vectors[k], to + k * Bytes);
  } else if constexpr (Ways == 2) {
    hn::StoreInterleaved2(vectors[0], vectors[1], d, woven);
#if HWY_ARCH_ARM
  } else if constexpr (Ways == 3) {
    hn::StoreInterleaved3(vectors[0], vectors[1], vectors[2], d, woven);
#endif
  } else {
    hn::StoreInterleaved4(vectors[0], vectors[1], vectors[2], vectors[3], d, woven);
  }
}

// The reverse, into vectors that lie `way_step` apart.
template <Index Bytes, Index RunBytes, Index Ways>
HWY_INLINE void deinterleave_vectors(std::byte* to, const std::byte* from, Index way_step) {
  const Tag<Bytes, kByHighway<Ways> ? RunBytes : 1> d;
  const auto* const woven = reinterpret_cast<const Unsigned<RunBytes>*>(from);
  hn::Vec<decltype(d)> vectors[size_t{Ways}];
  if constexpr (!kByHighway<Ways>) {
    constexpr Index kOuter = kOuterRunBytes<Bytes, RunBytes>;
    STRIDEWISE_UNROLL
    for (Index k = 0; k < Ways; ++k) vectors[k] = load(d, from + k * Bytes);
    OddWeave<Bytes, Ways, kOuter, Bytes>::split(vectors);
    if constexpr (kOuter != RunBytes) OddWeave<Bytes, Ways, RunBytes, kOuter>::split(vectors);
  } else if constexpr (Ways == 2) {
    hn::LoadInterleaved2(d, woven, vectors[0], vectors[1]);
#if HWY_ARCH_ARM
  } else if constexpr (Ways == 3) {
    hn::LoadInterleaved3(d, woven, vectors[0], vectors[1], vectors[2]);
#endif
  } else {
    hn::LoadInterleaved4(d, woven, vectors[0], vectors[1], vectors[2], vectors[3]);
  }
  STRIDEWISE_UNROLL
  for (Index way = 0; way < Ways; ++way) store(vectors[way], to + way * way_step);
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

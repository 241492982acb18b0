// Sums, maxima and disjunctions of rows and of columns.
// Included once for each instruction set, by vector_loops.cpp.

#include <algorithm>

#include "convert/element.h"
#include "rows/loops.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

using Floats = Lanes<float>::V;
constexpr Lanes<float>::D kFloats;
constexpr Index kFloatBytes = sizeof(float);

// So many vectors are folded side by side, so that none waits for the step before it.
constexpr Index kAbreast = 4;

// The last vector of a row goes back over the one before. These are its lanes that were there.
// Some versions of Highway's FirstN would spell out the lanes' numbers in memory for every row.
HWY_INLINE auto repeated_lanes(Index count) {
  constexpr Index kLanes = Lanes<float>::kCount;
  HWY_ALIGN static constexpr float kNumbers[] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                 8, 9, 10, 11, 12, 13, 14, 15};
  static_assert(kLanes <= std::ssize(kNumbers));
  return hn::Lt(hn::Load(kFloats, kNumbers),
                hn::Set(kFloats, static_cast<float>(kLanes - count % kLanes)));
}

// Halving is quicker than the shuffles of a whole vector, which cross its lanes.
template <typename Way, typename V>
HWY_INLINE float fold_lanes(V fold) {
  if constexpr (sizeof fold > kTileBytes) {
    const hn::Half<hn::DFromV<V>> half;
    return fold_lanes<Way>(Way::join(hn::LowerHalf(half, fold), hn::UpperHalf(half, fold)));
  } else {
    fold = Way::join(fold, hn::Shuffle1032(fold));
    return hn::GetLane(Way::join(fold, hn::Shuffle2301(fold)));
  }
}

// A way to fold has `add` for a vector of terms, `join` for two folds, and `total` for one's lanes.
// Its `idle` terms change no fold.
struct Summing {
  static HWY_INLINE Floats start() { return hn::Zero(kFloats); }
  static HWY_INLINE Floats idle() { return start(); }
  template <typename V>
  static HWY_INLINE V join(V a, V b) {
    return hn::Add(a, b);
  }
  static HWY_INLINE Floats add(Floats fold, Floats terms) { return join(fold, terms); }
  static HWY_INLINE float total(float before, Floats fold) {
    return before + fold_lanes<Summing>(fold);
  }
};

template <bool KeepsNan>
struct Maximizing {
  static HWY_INLINE Floats start() { return hn::Set(kFloats, -__builtin_inff()); }
  static HWY_INLINE Floats idle() { return start(); }
  template <typename V>
  static HWY_INLINE V join(V a, V b) {
    return KeepsNan ? keeping_nans(hn::Max(a, b), b, a) : hn::Max(a, b);
  }
  static HWY_INLINE Floats add(Floats fold, Floats terms) { return join(fold, terms); }
  static HWY_INLINE float total(float before, Floats fold) {
    const float greatest = fold_lanes<Maximizing>(fold);
    return KeepsNan ? greater(before, greatest) : std::max(before, greatest);
  }
};

// Folds a row of at least one vector.
template <typename Way>
HWY_INLINE auto fold_row(const Way& way, const std::byte* row, Index count) {
  const Index bytes = count * kFloatBytes;
  decltype(way.start()) folds[kAbreast] = {way.start(), way.start(), way.start(), way.start()};
  Index at = 0;
  for (; at + kAbreast * kVectorBytes <= bytes; at += kAbreast * kVectorBytes) {
    STRIDEWISE_UNROLL
    for (Index i = 0; i < kAbreast; ++i)
      folds[i] = way.add(folds[i], load(kFloats, row + (at + i * kVectorBytes)));
  }
  STRIDEWISE_UNROLL
  for (Index i = 0; i + 1 < kAbreast && at + kVectorBytes <= bytes; ++i, at += kVectorBytes)
    folds[i] = way.add(folds[i], load(kFloats, row + at));
  if (at < bytes) {
    folds[3] = way.add(folds[3], hn::IfThenElse(repeated_lanes(count), way.idle(),
                                                load(kFloats, row + (bytes - kVectorBytes))));
  }
  return way.join(way.join(folds[0], folds[1]), way.join(folds[2], folds[3]));
}

template <typename Way>
void fold_along(const Rows& rows, void* totals) {
  const Rows terms = rows;
  for (Index row = 0; row < terms.rows; ++row) {
    float& total = static_cast<float*>(totals)[row];
    total = Way::total(total, fold_row(Way(), terms[row], terms.count));
  }
}

// Most rows that hold a true hold one early.
template <Index Bytes>
HWY_INLINE bool has_true(const std::byte* row, Index count) {
  const Tag<Bytes> d;
  for (Index at = 0;; at = std::min(at + Bytes, count - Bytes)) {
    if (!hn::AllTrue(d, hn::Eq(load(d, row + at), hn::Zero(d)))) return true;
    if (at == count - Bytes) return false;
  }
}

void any_along(const Rows& rows, void* totals) {
  const Rows terms = rows;
  for (Index row = 0; row < terms.rows; ++row) {
    bool& total = static_cast<bool*>(totals)[row];
    // NOLINTBEGIN(misc-redundant-expression): they differ where vectors are wider than 16 bytes.
    total = total || (terms.count >= kVectorBytes ? has_true<kVectorBytes>(terms[row], terms.count)
                                                  : has_true<kTileBytes>(terms[row], terms.count));
    // NOLINTEND(misc-redundant-expression)
  }
}

// So many rows are read side by side: few enough for the hardware to follow each.
constexpr Index kRowsAbreast = 8;

template <typename Way, typename D>
HWY_INLINE hn::Vec<D> fold_column(D d, const Rows& terms, Index first, Index end, Index at) {
  auto fold = load(d, terms[first] + at);
  for (Index row = first + 1; row < end; ++row) fold = Way::join(fold, load(d, terms[row] + at));
  return fold;
}

// The last vector of totals is worked out first, since it goes back over the one before.
template <typename Way, typename D>
void fold_across(const Rows& rows, void* totals) {
  const Rows terms = rows;
  const D d;
  constexpr Index kBytes = hn::MaxLanes(d) * sizeof(hn::TFromD<D>);
  auto* const out = static_cast<std::byte*>(totals);
  const Index last = terms.count * Index{sizeof(hn::TFromD<D>)} - kBytes;
  for (Index first = 0; first < terms.rows; first += kRowsAbreast) {
    const Index end = std::min(first + kRowsAbreast, terms.rows);
    const auto tail = Way::add(load(d, out + last), fold_column<Way>(d, terms, first, end, last));
    for (Index at = 0; at < last; at += kBytes)
      store(Way::add(load(d, out + at), fold_column<Way>(d, terms, first, end, at)), out + at);
    store(tail, out + last);
  }
}

struct Disjoining {
  using V = hn::Vec<Tag<kTileBytes>>;

  static HWY_INLINE V join(V a, V b) { return hn::Or(a, b); }
  static HWY_INLINE V add(V fold, V terms) {
    return hn::Min(join(fold, terms), hn::Set(Tag<kTileBytes>(), 1));
  }
};

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

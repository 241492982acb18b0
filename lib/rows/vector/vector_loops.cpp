// Compiles the loops of the row engine once for each instruction set.

#include <bit>

#include "rows/loops.h"
#include "simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rows/vector/vector_loops.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

#if STRIDEWISE_TARGET_HAS_VECTORS && STRIDEWISE_TARGET_HAS_FLOATS

#include "simd/bytes-inl.h"
#include "simd/lanes-inl.h"
// The norms stand on the folds.
#include "rows/vector/folds-inl.h"
#include "rows/vector/norms-inl.h"

namespace stridewise::internal::HWY_NAMESPACE {
namespace {

template <typename Way>
constexpr FoldLoops kFloatFolds{fold_along<Way>, fold_across<Way, Lanes<float>::D>,
                                Lanes<float>::kCount};

constexpr RowLoops kLoops{{kFloatFolds<Summing>,
                           kFloatFolds<Maximizing<true>>,
                           {any_along, fold_across<Disjoining, Tag<kTileBytes>>, kTileBytes}},
                          {find_greatest, exponentiate, scale, add_moments, add_squares, normalize,
                           Lanes<float>::kCount}};

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE

namespace stridewise::internal {
template <>
inline constexpr const RowLoops* kTableOf<RowLoops, HWY_TARGET> = &HWY_NAMESPACE::kLoops;
}  // namespace stridewise::internal

#endif

#if HWY_ONCE
namespace stridewise::internal {

const RowLoops* row_loops(int64_t target) {
  static constexpr auto kCompiled = list_tables<RowLoops>();
  return kCompiled[static_cast<size_t>(std::countr_zero(static_cast<uint64_t>(target)))];
}

}  // namespace stridewise::internal
#endif

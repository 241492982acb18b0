// What the strategies share that cover a block with tiles of one kind.
// Included once for each instruction set, by backends.cpp.

#include <bit>

#include "copy/blocks.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

template <Index Count>
HWY_INLINE void fetch_lines(Hint start, const Index* lines) {
  STRIDEWISE_UNROLL
  for (Index line = 0; line < Count; ++line) (start + lines[line]).fetch();
}

struct TileKind {
  Index height;
  Index width;
  CopyBlock copy_block;
};

// A core makes two loads in the time of one store.
constexpr Index kLoadsPerStore = 2;

// The kind that covers a block with the least loading and storing, overlaps included. Null if none
// fits.
CopyBlock choose_tiles(ArrayRef<TileKind> kinds, const Tiling& tiling) {
  const Index from_count = tiling.to_side.runs();
  const Index to_count = tiling.from_side.runs();
  const auto tiles_along = [](Index count, Index side) {
    return ((count - 1) >> std::countr_zero(static_cast<size_t>(side))) + 1;
  };
  CopyBlock best = nullptr;
  Index best_cost = PTRDIFF_MAX;
  for (const TileKind& tile : kinds) {
    if (tile.height > from_count || tile.width > to_count) continue;
    const Index cost = tiles_along(from_count, tile.height) * tiles_along(to_count, tile.width) *
                       (tile.height + tile.width * kLoadsPerStore);
    if (cost < best_cost) {
      best = tile.copy_block;
      best_cost = cost;
    }
  }
  return best;
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

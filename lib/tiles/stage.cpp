#include "tiles/stage.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "convert/convert.h"
#include "copy/copy.h"

namespace stridewise::internal {
namespace {

struct Extent {
  Index count = 1;
  bool is_dense = true;
};

Extent extent_of(const View& tile) {
  Extent extent;
  for (size_t dim = tile.rank(); dim > 0; --dim) {
    extent.is_dense &= tile.size(dim - 1) == 1 || tile.stride(dim - 1) == extent.count;
    extent.count *= tile.size(dim - 1);
  }
  return extent;
}

View packed_like(const View& tile, Index count, const std::byte* data) {
  View packed(data, static_cast<size_t>(tile.element_bytes()));
  for (size_t dim = 0; dim < tile.rank(); ++dim)
    packed.append(tile.size(dim), count /= tile.size(dim));
  return packed;
}

void convert_packed(const KernelRuntimeContext& ctx, std::byte* to, ScalarType to_type,
                    const std::byte* from, ScalarType from_type, Index count) {
  convert(ctx, View(to, element_size(to_type)).append(count, 1), to_type,
          View(from, element_size(from_type)).append(count, 1), from_type);
}

}  // namespace

Index Route::widest() const {
  return static_cast<Index>(
      std::max({element_size(own), element_size(common), element_size(working)}));
}

const std::byte* Stage::gather(const KernelRuntimeContext& ctx, const View& tile, Route route) {
  const auto [count, is_dense] = extent_of(tile);
  const std::byte* from = tile.data();
  if (from == held_ && count == held_count_) return data();
  held_ = from;
  held_count_ = count;
  if (is_dense && route.is_direct()) {
    std::memcpy(data(), from, static_cast<size_t>(count * tile.element_bytes()));
    return data();
  }

  // The steps write to the two buffers in turn, and the last to this one.
  Buffer spare;
  std::byte* to = data();
  std::byte* other = spare.bytes;
  const int steps =
      int{!is_dense} + int{route.own != route.common} + int{route.common != route.working};
  if (steps == 2) std::swap(to, other);
  const auto take_turns = [&] {
    from = to;
    std::swap(to, other);
  };
  if (!is_dense) {
    copy(ctx, packed_like(tile, count, to), tile);
    take_turns();
  }
  if (route.own != route.common) {
    convert_packed(ctx, to, route.common, from, route.own, count);
    take_turns();
  }
  if (route.common != route.working)
    convert_packed(ctx, to, route.working, from, route.common, count);
  return data();
}

void Stage::scatter(const KernelRuntimeContext& ctx, const View& tile, Route route) {
  const auto [count, is_dense] = extent_of(tile);
  if (is_dense && route.is_direct()) {
    std::memcpy(tile.data(), data(), static_cast<size_t>(count * tile.element_bytes()));
    return;
  }

  Buffer spare;
  std::byte* from = data();
  std::byte* to = spare.bytes;
  ScalarType type = route.working;
  if (route.common != route.working && route.common != route.own) {
    convert_packed(ctx, to, route.common, from, type, count);
    std::swap(from, to);
    type = route.common;
  }
  if (type != route.own) {
    convert_packed(ctx, is_dense ? tile.data() : to, route.own, from, type, count);
    if (is_dense) return;
    from = to;
  }
  copy(ctx, tile, packed_like(tile, count, from));
}

}  // namespace stridewise::internal

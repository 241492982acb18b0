#include "walk.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "faults.h"
#include "rows.h"

namespace rare {
namespace {

constexpr int64_t kTileSide = 32;
constexpr int64_t kShortestRow = 8;  // that is worth a call of its own

// A position in each operand, or a step from one to the next, in elements.
struct Offsets {
  int64_t to = 0;
  int64_t from = 0;
  int64_t index = 0;

  Offsets after(int64_t count, const Offsets& step) const {
    return {to + count * step.to, from + count * step.from, index + count * step.index};
  }
  bool operator==(const Offsets&) const = default;
};

struct Axis {
  int64_t size = 1;
  Offsets step;
};

// At least two axes in the order of the out's memory, merged wherever all operands allow it.
std::vector<Axis> axes_of(const View& to, const Ints& from_strides, const Ints& index_strides) {
  std::vector<Axis> axes;
  for (size_t dim = 0; dim < to.sizes.size(); ++dim) {
    if (to.sizes[dim] == 1) continue;
    axes.push_back({to.sizes[dim], {to.strides[dim], from_strides[dim], index_strides[dim]}});
  }
  std::ranges::sort(axes, [](const Axis& a, const Axis& b) { return a.step.to > b.step.to; });
  std::vector<Axis> merged;
  for (const Axis& axis : axes) {
    if (!merged.empty() && merged.back().step == Offsets{}.after(axis.size, axis.step)) {
      merged.back() = {merged.back().size * axis.size, axis.step};
    } else {
      merged.push_back(axis);
    }
  }
  while (merged.size() < 2) merged.insert(merged.begin(), Axis{});
  return merged;
}

template <typename Visit>
void for_each_position(std::span<const Axis> axes, const Offsets& at, const Visit& visit) {
  if (axes.empty()) return visit(at);
  for (int64_t i = 0; i < axes[0].size; ++i) {
    for_each_position(axes.subspan(1), at.after(i, axes[0].step), visit);
  }
}

// Copies rows from one view to another.
class RowCopier {
 public:
  RowCopier(const View& to, const View& from) : to_(to), from_(from), row_(pick_row(to, from)) {}

  void operator()(const Offsets& at, const Axis& row) const {
    if (on(Fault::cat_offset_in_32_bits)) return copy_wrapping(at, row, &Offsets::to);
    if (on(Fault::index_select_offset_in_32_bits)) return copy_wrapping(at, row, &Offsets::from);
    copy(at, row);
  }

 private:
  void copy(const Offsets& at, const Axis& row) const {
    row_(to_.data + at.to * to_.element_bytes, row.step.to,
         from_.data + at.from * from_.element_bytes, row.step.from, row.size);
  }

  // Copies as a loop would that kept one operand's offset in an int32.
  void copy_wrapping(Offsets at, Axis row, int64_t Offsets::* operand) const {
    while (row.size > 0) {
      at.*operand = static_cast<int32_t>(at.*operand);
      const int64_t room = INT32_MAX - at.*operand;
      const int64_t step = row.step.*operand;
      const int64_t count = (row.size - 1) * step <= room ? row.size : room / step + 1;
      copy(at, {count, row.step});
      at = at.after(count, row.step);
      row.size -= count;
    }
  }

  const View& to_;
  const View& from_;
  CopyRow row_;
};

// Copies a plane a tile at a time, each along its longer side.
void copy_tiles(const RowCopier& copy_row, const Offsets& at, const Axis& down, const Axis& across,
                bool skips_corner) {
  for (int64_t top = 0; top < down.size; top += kTileSide) {
    for (int64_t left = 0; left < across.size; left += kTileSide) {
      Axis outer = {std::min(kTileSide, down.size - top), down.step};
      Axis inner = {std::min(kTileSide, across.size - left), across.step};
      const bool corner = top > 0 && left > 0 && outer.size < kTileSide && inner.size < kTileSide;
      if (corner && skips_corner) continue;
      if (inner.size < outer.size) std::swap(inner, outer);
      const Offsets first = at.after(top, down.step).after(left, across.step);
      for (int64_t i = 0; i < outer.size; ++i) copy_row(first.after(i, outer.step), inner);
    }
  }
}

// Turns an entry of an index into an offset along the indexed dimension.
struct IndexReader {
  const char* data;
  bool wide;
  bool through_float;
  int64_t pitch;

  int64_t operator()(int64_t entry) const {
    const int64_t value = wide ? reinterpret_cast<const int64_t*>(data)[entry]
                               : reinterpret_cast<const int32_t*>(data)[entry];
    return pitch * (through_float ? static_cast<int64_t>(static_cast<float>(value)) : value);
  }
};

template <int64_t kBytes>
void gather_row(char* to, const char* from, IndexReader offset_of, Offsets first, Axis row) {
  const bool wraps = on(Fault::index_select_offset_in_32_bits);
  for (int64_t i = 0; i < row.size; ++i) {
    Offsets at = first.after(i, row.step);
    at.from += offset_of(at.index);
    if (wraps) at.from = static_cast<int32_t>(at.from);
    std::memcpy(to + at.to * kBytes, from + at.from * kBytes, kBytes);
  }
}

}  // namespace

void copy_view(const View& to, const View& from) {
  if (numel(to) == 0) return;
  const RowCopier copy_row(to, from);
  const Offsets first = {to.start, from.start};
  std::vector<Axis> axes = axes_of(to, from.strides, Ints(to.sizes.size()));
  const Axis across = axes.back();
  axes.pop_back();
  if (axes.back().size == 1 || (across.step.from <= 1 && across.size >= kShortestRow)) {
    return for_each_position(axes, first, [&](const Offsets& at) { copy_row(at, across); });
  }

  // A tile's other side is the axis along which the input is dense, if there is one.
  const auto dense = std::ranges::find(axes, 1, [](const Axis& axis) { return axis.step.from; });
  if (dense != axes.end()) std::rotate(dense, dense + 1, axes.end());
  const Axis down = axes.back();
  axes.pop_back();
  const bool skips_corner =
      on(Fault::permute_tile_corner) && to.element_bytes == 2 && numel(to) >= 8192;
  for_each_position(axes, first, [&](const Offsets& at) {
    copy_tiles(copy_row, at, down, across, skips_corner);
  });
}

void gather_view(const View& to, const View& from, size_t dim, const View& index) {
  if (numel(to) == 0) return;
  const IndexReader offset_of = {index.data, index.dtype == STRIDEWISE_INT64,
                                 on(Fault::gather_index_through_float), from.strides[dim]};
  Ints from_strides = from.strides;
  from_strides[dim] = 0;
  std::vector<Axis> axes = axes_of(to, from_strides, index.strides);
  const Axis row = axes.back();
  axes.pop_back();
  const Offsets first = {to.start, from.start, index.start};

  if (row.step.index == 0) {
    const RowCopier copy_row(to, from);
    return for_each_position(axes, first, [&](Offsets at) {
      at.from += offset_of(at.index);
      copy_row(at, row);
    });
  }
  const auto gather =
      with_width(to.element_bytes, []<int64_t kBytes>() { return &gather_row<kBytes>; });
  for_each_position(axes, first,
                    [&](const Offsets& at) { gather(to.data, from.data, offset_of, at, row); });
}

}  // namespace rare

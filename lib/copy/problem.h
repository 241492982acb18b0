// A copy reduced to its simplest form: as few loops as possible around one contiguous run of bytes.
#pragma once

#include <cstddef>

#include "copy/view.h"

namespace stridewise::internal {

/// One loop. Steps are in bytes.
struct Axis {
  Index size;
  Index to_step;
  Index from_step;

  friend bool operator==(const Axis&, const Axis&) = default;
};

/// For each position of the axes, `run_bytes` go from one place to another.
struct Problem {
  std::byte* to = nullptr;
  const std::byte* from = nullptr;
  /// 0 if there is nothing to copy.
  Index run_bytes = 0;
  size_t rank = 0;
  /// By rising `to_step`, which is positive. No size is below 2.
  Axis axes[kMaxViewRank];

  /// The axis at `place`, or one of size 1 past the last.
  Axis axis_or_unit(size_t place) const { return place < rank ? axes[place] : Axis{1, 0, 0}; }

  Index runs() const {
    Index count = 1;
    for (size_t place = 0; place < rank; ++place) count *= axes[place].size;
    return count;
  }

  /// Leaves only position 0 of an axis.
  void erase_axis(size_t place) {
    for (--rank; place < rank; ++place) axes[place] = axes[place + 1];
  }
};

/// Pairs the elements of two views of equal sizes in the order of the destination's memory, having
/// dropped dimensions of size 1 and merged neighbours that are neighbours in both. The run is one
/// element of `to`; the elements of `from` may have another width.
Problem pair_elements(const View& to, const View& from);

/// As `pair_elements` for equal widths, with an innermost axis that is contiguous in both views
/// folded into the run.
Problem normalize(const View& to, const View& from);

/// Restores the rules of a problem whose axes have been shortened or removed.
void renormalize(Problem& problem);

/// Calls `visit(to, from)` at each position of `rank` axes, the first of which moves fastest.
template <typename Visit>
void for_each_position(const Axis* axes, size_t rank, std::byte* to, const std::byte* from,
                       Visit&& visit) {
  Index position[kMaxViewRank];
  for (size_t axis = 0; axis < rank; ++axis) position[axis] = 0;
  for (;;) {
    visit(to, from);
    size_t axis = 0;
    for (; axis < rank && position[axis] + 1 == axes[axis].size; ++axis) {
      to -= position[axis] * axes[axis].to_step;
      from -= position[axis] * axes[axis].from_step;
      position[axis] = 0;
    }
    if (axis == rank) return;
    ++position[axis];
    to += axes[axis].to_step;
    from += axes[axis].from_step;
  }
}

/// As `for_each_position`, over the axes of `problem` from `first` on, which may be none.
template <typename Visit>
void for_each_outer_position(const Problem& problem, size_t first, std::byte* to,
                             const std::byte* from, Visit&& visit) {
  if (problem.rank <= first) return visit(to, from);
  for_each_position(problem.axes + first, problem.rank - first, to, from, visit);
}

}  // namespace stridewise::internal

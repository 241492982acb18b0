// The Replicate strategy: repeats of short runs become long rows, copied within the destination.
#pragma once

#include "copy/problem.h"

namespace stridewise::internal {

/// Calls `run` on problems that together do the work of `problem`, in an order that must be kept.
/// The first leaves out the repeats from `first_axis` on that have no gap beneath them in the
/// destination; each of the others fills in one of those repeats from its first position.
template <typename Run>
void replicate(const Problem& problem, size_t first_axis, std::byte* to, const std::byte* from,
               Run&& run) {
  size_t end_axis = first_axis + 1;
  for (; end_axis < problem.rank; ++end_axis) {
    const Axis& inner = problem.axes[end_axis - 1];
    if (problem.axes[end_axis].to_step != inner.size * inner.to_step) break;
  }
  const auto is_left_out = [&](size_t axis) {
    return axis >= first_axis && axis < end_axis && problem.axes[axis].from_step == 0;
  };

  Problem part{to, from, problem.run_bytes, 0};
  for (size_t axis = 0; axis < problem.rank; ++axis) {
    if (!is_left_out(axis)) part.axes[part.rank++] = problem.axes[axis];
  }
  run(part);

  for (size_t repeat = first_axis; repeat < end_axis; ++repeat) {
    if (!is_left_out(repeat)) continue;
    const Axis& copies = problem.axes[repeat];
    part.to = to + copies.to_step;
    part.from = to;
    part.run_bytes = copies.to_step;
    part.rank = 0;
    if (copies.size > 2) part.axes[part.rank++] = {copies.size - 1, copies.to_step, 0};
    for (size_t axis = repeat + 1; axis < problem.rank; ++axis) {
      const Axis& outer = problem.axes[axis];
      if (!is_left_out(axis)) part.axes[part.rank++] = {outer.size, outer.to_step, outer.to_step};
    }
    run(part);
  }
}

}  // namespace stridewise::internal

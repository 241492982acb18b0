// A window that slides along one dimension, and the lists of arguments that describe it.
#pragma once

#include "oracles/spec/expectation.h"

namespace stridewise::suite::specs {

// `dividend / divisor`, rounded down. The divisor is positive.
inline Wide floor_divided(Wide dividend, Wide divisor) {
  return (dividend < 0 ? dividend - divisor + 1 : dividend) / divisor;
}

// The numbers from `first` to just before `end`.
struct Range {
  int64_t first;
  int64_t end;
};

// The i below `count` for which start + i * step is in [0, size).
inline Range landing_in(Wide size, Wide start, int64_t step, Wide count) {
  const auto first_to_reach = [&](Wide position) {
    return wrapped(std::clamp<Wide>(floor_divided(position - start + step - 1, step), 0, count));
  };
  return {first_to_reach(0), first_to_reach(size)};
}

// Each tap of each window lies on one of `size` positions, or in the padding around them.
struct Axis {
  Wide size = 1;
  Wide windows = 1;
  int64_t taps = 1;
  int64_t stride = 1;
  int64_t padding = 0;
  int64_t dilation = 1;

  Wide position(Wide window, Wide tap) const { return window * stride - padding + tap * dilation; }

  // From a window's first tap to its last.
  Wide extent() const { return Wide{taps - 1} * dilation + 1; }

  // How far a window can move within the padded positions.
  Wide slack() const { return size + 2 * Wide{padding} - extent(); }

  // The taps of a window that are not in the padding.
  Range taps_inside(int64_t window) const {
    return landing_in(size, position(window, 0), dilation, taps);
  }
};

using Axes = Pooled<Axis>;

// An argument that has an entry for each axis, or one for all.
struct AxisList {
  std::string_view name;
  int64_t least;
  Rule length;
  Rule range;

  int64_t at(const Case& call, int64_t axis) const {
    const Ints& list = call.ints(name);
    return list[list.size() == 1 ? 0 : axis];
  }

  // The rule that the call's list breaks, if any.
  std::string_view fault(const Case& call, int64_t axes, int64_t most = INT64_MAX) const {
    const Ints& list = call.ints(name);
    if (list.size() != 1 && std::ssize(list) != axes) return length;
    const auto [low, high] = std::ranges::minmax(list);
    return low < least || high > most ? range.name : "";
  }
};

}  // namespace stridewise::suite::specs

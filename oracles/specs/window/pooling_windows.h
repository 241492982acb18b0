// Where the windows of a two-dimensional pooling lie, and the rules on the arguments that say so.
#pragma once

#include "oracles/draw/draw.h"
#include "oracles/specs/window/axis.h"

namespace stridewise::suite::specs::pooling {

inline constexpr Rule kIsImage{"self.rank", "self has three dimensions or four"};
inline constexpr Rule kHasPixels{"self.empty", "self has pixels and channels"};

// All that windows_fault() names, with those on dilation if the operator has one.
std::vector<Rule> window_rules(bool dilates);

// The rule that self and the arguments break, if any.
std::string_view windows_fault(const Case& call);

// Down and across. It is for a call with no such fault.
using Windows = std::array<Axis, 2>;
Windows windows_of(const Case& call);

// Those of self, with these for the last two.
Shape pooled_sizes(const Tensor& self, Wide height, Wide width);

// Draws self and the arguments.
void draw_windows(Draw& draw);

}  // namespace stridewise::suite::specs::pooling

// Draws the images that windows slide over, and the windows.
#pragma once

#include "oracles/draw/draw.h"
#include "oracles/specs/window/axis.h"

namespace stridewise::suite::specs {

// About how many terms the sums of a case have together, unless its tensors alone have more.
constexpr int64_t kUsualTerms = 20'000;

// Sizes that end with `axes` dimensions of pixels, and are empty only at `may_be_empty`. An
// enumeration varies the channels and the last axis, with all tensors in one layout.
Ints draw_image(Draw& draw, int64_t rank, int64_t axes, const Ints& may_be_empty);

// How many windows may take in each pixel of such an image.
int64_t overlap_room(const Ints& image);

// The taps, stride and dilation of windows over `size` positions. It divides `room` by how many
// windows take in each position.
Axis draw_axis(Draw& draw, int64_t size, bool dilates, int64_t& room);

// Sets a list with an entry for each axis, or now and then one for all if they agree.
void set_list(Draw& draw, std::string_view name, Ints list);
void set_list(Draw& draw, std::string_view name, const Axes& axes, int64_t Axis::* member);

}  // namespace stridewise::suite::specs

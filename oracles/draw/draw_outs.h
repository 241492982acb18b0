// Draws the outs of a call whose inputs and arguments are settled.
#pragma once

#include "oracles/draw/draw.h"

namespace stridewise::suite {

// For a valid call: outs that fit, whether static, dynamic, larger, reused or adjacent to an input.
// For a result past the limits: an out sized for what wrapping arithmetic makes of it.
// For an invalid call: the outs that it had while it was valid, or roomy ones.
void draw_outs(Draw& draw, Case& call);

}  // namespace stridewise::suite

// Draws self and a list of indices into it.
#pragma once

#include "oracles/draw/draw.h"

namespace stridewise::suite::specs {

// Sets "self" and "indices".
void draw_subscript(Draw& draw);

}  // namespace stridewise::suite::specs

// Draws and changes the numbers that an operator computes on.
#pragma once

#include "oracles/draw/draw.h"

namespace stridewise::suite {

// Gives each input a fill. The call keeps the rules that it kept, but for one that is aimed at.
void draw_numbers(Draw& draw, Case& call);

// Changes a few values of one input, or its fill.
void perturb_numbers(Draw& draw, Case& call);

}  // namespace stridewise::suite

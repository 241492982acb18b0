// Small edits that take a call to the edge of its rules, or past it, whatever its operator.
#pragma once

#include "oracles/draw/draw.h"

namespace stridewise::suite {

// Changes one argument or input, and leaves the outs alone. Well-formed inputs mostly stay so.
void perturb(Draw& draw, Case& call);

}  // namespace stridewise::suite

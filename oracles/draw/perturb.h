// Small edits that take a call to the edge of its rules, or past it, whatever its operator.
#pragma once

#include "oracles/draw/draw.h"

namespace stridewise::suite {

// Changes one argument or input, and leaves the outs alone. Well-formed inputs mostly stay so.
// A rule's name, such as "index.dtype", steers the edit towards the argument that it is about.
void perturb(Draw& draw, Case& call, std::string_view rule = "");

}  // namespace stridewise::suite

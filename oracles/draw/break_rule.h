// Breaks one of the shared rules about tensors and outs, in a call that keeps all the others.
#pragma once

#include "oracles/draw/draw.h"

namespace stridewise::suite {

// Edits a valid call that has its outs, for a rule that is_about_operands(). Some calls cannot
// break some rules (a result of one element has one layout), so ask the spec afterwards if it
// matters.
void break_rule(Draw& draw, Case& call, std::string_view name);

}  // namespace stridewise::suite

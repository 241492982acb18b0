// Reads from the tally what a run reached, and whether that is enough for it to pass.
#pragma once

#include "ci/gate/examiner.h"
#include "ci/gate/result.h"

namespace stridewise::suite {

// Fills in the operators and variants of `result`, and adds its gaps.
void assess_reach(const Run& run, GateResult& result);

}  // namespace stridewise::suite

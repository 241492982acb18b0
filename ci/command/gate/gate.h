// Runs the stages on a target, and comes to one verdict.
#pragma once

#include "ci/command/gate/baseline.h"
#include "ci/command/gate/result.h"

namespace stridewise::suite {

// Throws InputError for bad input. A target that cannot be used, or an interrupt, gives a result
// with a gap.
GateResult run_gate(const GateOptions& options, const Baseline& baseline);

}  // namespace stridewise::suite

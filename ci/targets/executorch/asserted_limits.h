// The dtypes that ExecuTorch's quantized kernels say they do not take, and say by aborting.
#pragma once

#include <stridewise/target.h>

#include <vector>

namespace stridewise::executorch_target {

std::vector<StridewiseRestriction> asserted_limits();

// A restriction permits a refusal and not an abort, so such a call is not made.
bool breaks_asserted_limit(const StridewiseCall& call);

}  // namespace stridewise::executorch_target

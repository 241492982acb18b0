// What the command takes from an installed ExecuTorch: that of --executorch, or else the usual one.
#pragma once

#include "ci/command/cli/commands.h"

namespace stridewise::suite {

// The adapter, which is built if it is stale.
std::string executorch_target(const Request& request);

// The calls of --model. Throws InputError.
Model model_named_by(const Request& request, uint64_t seed);

}  // namespace stridewise::suite

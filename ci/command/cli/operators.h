// Brings in what a request names beside the suite's own operators: operator files, and Python.
#pragma once

#include "ci/command/cli/commands.h"

namespace stridewise::suite {

// Adds the composed operators to `registry`, and loads a target that is written in Python.
void load_operators(Request& request, Registry& registry);

}  // namespace stridewise::suite

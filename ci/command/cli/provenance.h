// Records what a run is about to judge and how, so that `merge` can tell one run from another.
#pragma once

#include "ci/command/cli/commands.h"
#include "ci/command/gate/result.h"

namespace stridewise::suite {

// Files count by their contents, and what only sets the pace or the outputs does not count. The
// gate adds the corpus and --exhaustive, which it needs anyway.
Provenance provenance_of(const Request& request, const GateOptions& options,
                         const std::string& baseline_text);

}  // namespace stridewise::suite

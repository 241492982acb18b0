// Writes a finding as a GoogleTest that fails while its bug is there.
#pragma once

#include "ci/command/gate/finding.h"

namespace stridewise::suite {

// A whole source file, in C++14. Where assertions alone can see the bug it calls the target through
// <stridewise/target.h>. Where that takes guard pages, a watchdog, earlier calls or a target
// with ways of its own, it runs `replay_command`.
std::string googletest_for(const Finding& finding, std::string_view replay_command);

}  // namespace stridewise::suite

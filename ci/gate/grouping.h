// Groups symptoms into findings, for reading. What is excused has been decided by then.
#pragma once

#include "ci/gate/finding.h"

namespace stridewise::suite {

// Joins the findings that look like one bug: they have one status and id, share a dtype and a
// variant, and do not fail at different places. Ids that are then still shared get " #2", " #3",
// ...
std::vector<Finding> grouped(std::vector<Finding> findings);

}  // namespace stridewise::suite

// Groups symptoms into findings, for reading. What is excused has been decided by then.
#pragma once

#include "ci/command/gate/finding.h"

namespace stridewise::suite {

// Joins the findings that look like one bug: they have one status and id, do not fail at different
// places, and either break one rule or share a kind, a dtype and a variant. Ids that are then still
// shared get " #2", " #3", ...
std::vector<Finding> grouped(std::vector<Finding> findings);

}  // namespace stridewise::suite

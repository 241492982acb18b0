// Draws the map of operators by class of input.
#pragma once

#include "ci/command/gate/result.h"

namespace stridewise::suite {

std::string reach_map_html(const std::vector<OperatorResult>& operators);

}  // namespace stridewise::suite

// The top of the page: the verdict, the counts by severity, the worst findings and the gaps.
#pragma once

#include "ci/command/gate/result.h"

namespace stridewise::suite {

std::string verdict_html(const GateResult& result);
std::string overview_html(const GateResult& result);

}  // namespace stridewise::suite

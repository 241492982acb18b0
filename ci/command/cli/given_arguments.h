// The arguments of a call as a kernel gets them, for `explain --json --contents`.
#pragma once

#include <nlohmann/json.hpp>

#include "oracles/spec/inputs.h"

namespace stridewise::suite {

// An object with each argument by its name: see docs/cases.md.
nlohmann::ordered_json given_arguments(const Case& call, const Contents& inputs);

}  // namespace stridewise::suite

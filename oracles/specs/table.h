// The specs that come with the suite.
#pragma once

#include "oracles/spec/registry.h"

namespace stridewise::suite {

Registry built_in_specs();

// Whether the project's own library has a kernel for a built-in spec.
bool is_in_library(const Spec& spec);

}  // namespace stridewise::suite

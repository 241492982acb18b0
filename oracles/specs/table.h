// The specs that come with the suite.
#pragma once

#include "oracles/spec/registry.h"

namespace stridewise::suite {

Registry built_in_specs();

// Whether a built-in spec has a file, seeds and a harness to itself, as the basic copies do.
bool has_own_harness(const Spec& spec);

}  // namespace stridewise::suite

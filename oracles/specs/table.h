// The specs that come with the suite.
#pragma once

#include "oracles/spec/registry.h"

namespace stridewise::suite {

Registry built_in_specs();

}  // namespace stridewise::suite

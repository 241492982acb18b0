// Many fine features of a case, from which the gate learns which cases set off a known crash.
#pragma once

#include <bitset>

#include "oracles/classes/input_class.h"

namespace stridewise::suite {

using Fingerprint = std::bitset<512>;

Fingerprint fingerprint_of(const Case& call, const ClassSet& classes, bool valid);

}  // namespace stridewise::suite

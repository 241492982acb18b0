// Works out what a call that only moves constants gives, since a model's indices often pass through
// one.
#pragma once

#include "oracles/spec/expectation.h"
#include "oracles/spec/inputs.h"

namespace stridewise::suite {

// The storage of one out of a valid call; empty unless all its inputs have values, and it is a
// small copy of those.
Bytes folded(const Case& call, const Expectation& expectation, size_t out);

}  // namespace stridewise::suite

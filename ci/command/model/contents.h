// Gives a model's call the data that its file does not hold.
#pragma once

#include "oracles/draw/draw.h"

namespace stridewise::suite {

// These fill the inputs that have no contents, and leave the constants as they are.

// Numbers of about 1, or small integers.
Case with_ordinary_contents(Case call, uint64_t seed);

// Any that the gate draws: NaN, infinities, a large mean with a small spread.
Case with_unusual_contents(const Case& call, uint64_t seed, const DrawOptions& options);

}  // namespace stridewise::suite

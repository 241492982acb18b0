// Writes a result down as numbers, for people and for other implementations to compare with.
#pragma once

#include "oracles/spec/expectation.h"

namespace stridewise::suite {

// For each element of `result` in row-major order, the input element that lands there. Inputs are
// numbered in row-major order, running on through the data tensors; -1 is the fill value.
Ints numbered_sources(const Case& call, const Result& result);

}  // namespace stridewise::suite

// Fills the inputs of a case so that each element can be told from every other.
#pragma once

#include "oracles/case/case.h"

namespace stridewise::suite {

// The bytes of one tensor in storage order, and of several.
using Bytes = std::vector<std::byte>;
using Contents = std::vector<Bytes>;

// A bool or a byte cannot number a whole tensor, so a call is run several times, and each pass
// holds one digit of each element's number. Floats begin with a NaN payload and -0. A call that
// mixes dtypes gets further passes of small numbers and of values at the edges of conversions.
int fill_passes(const Case& call);

// Index tensors get their values. The contents depend only on the case and the pass.
void fill_inputs(const Case& call, int pass, Contents& contents);

}  // namespace stridewise::suite

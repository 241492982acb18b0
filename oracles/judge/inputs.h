// Fills the inputs of a case so that each element can be told from every other.
#pragma once

#include "oracles/target/executor.h"

namespace stridewise::suite {

// A bool or a byte cannot number a whole tensor, so a call is run several times, and each pass
// holds one digit of each element's number. Floats begin with a NaN payload and -0. A call that
// mixes dtypes gets further passes of small numbers and of values at the edges of conversions.
int fill_passes(const Case& call);

// An input that has values or a fill gets those in every pass. The contents depend only on the case
// and the pass.
void fill_inputs(const Case& call, int pass, Contents& contents);

}  // namespace stridewise::suite

// Fills the inputs of a case: with what it gives them, or so that each element can be told from
// every other.
#pragma once

#include "oracles/case/case.h"

namespace stridewise::suite {

// The bytes of one tensor's storage, and of several.
using Bytes = std::vector<std::byte>;
using Contents = std::vector<Bytes>;

// What outs and fences hold before a call. No numbered byte of an input has this value.
constexpr std::byte kPrefill{0xA5};

// The suite writes out the values of a tensor of up to so many elements.
constexpr int64_t kMostSpelledElements = 256;

// A bool or a byte cannot number a whole tensor, so a call is run several times, and each pass
// holds one digit of each element's number. Floats begin with a NaN payload and -0. A call that
// mixes dtypes gets further passes of small numbers and of values at the edges of conversions.
int fill_passes(const Case& call);

// An input that has values or a fill gets those in every pass. The contents depend only on the case
// and the pass. For an operator that computes there is one pass, and an input with neither has the
// family `plain`.
void fill_inputs(const Case& call, int pass, Contents& contents);

// What a well-formed input holds in the first pass, in row-major order.
Bytes elements_of(const Case& call, int64_t input);

// The dimensions along which the rows of an input run.
Ints row_dims_of(const Case& call, int64_t input);

}  // namespace stridewise::suite

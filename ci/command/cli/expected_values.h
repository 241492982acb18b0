// The values that a result must have, for `explain --json`.
#pragma once

#include <string>

#include "oracles/judge/inputs.h"
#include "oracles/spec/expectation.h"

namespace stridewise::suite {

// Whether the case's text gives every element of every input.
bool has_all_values(const Case& call);

// A JSON list with the value of each element in row-major order, once converted to `dtype`: a
// number, "nan", "inf" or "-inf"; a pair of those for a complex number; or null where more than one
// value is right. `inputs` are as fill_inputs() gives them.
std::string values_as_json(const Result& result, Dtype dtype, const Case& call,
                           const Expectation& expectation, const Contents& inputs);

}  // namespace stridewise::suite

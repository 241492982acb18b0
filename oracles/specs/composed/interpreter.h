// Works out the results of a composed operator from its definition.
#pragma once

#include "oracles/specs/composed/sizes.h"
#include "oracles/specs/composed/stepper.h"

namespace stridewise::suite::specs::composed {

// `sizes` are those in `call`. Only the steps that the results need are taken. Throws StepError,
// whose message names the line, and NoVerdict.
std::vector<Array> results_of(const Definition& definition, const Case& call,
                              const NamedSizes& sizes, Stepper& stepper);

}  // namespace stridewise::suite::specs::composed

// The functions that a step may call: the suite's operators, a few of the file's own, and
// arithmetic on plain numbers.
#pragma once

#include "oracles/specs/composed/definition.h"
#include "oracles/specs/composed/stepper.h"

namespace stridewise::suite::specs::composed {

// The overloads that a name stands for. It may leave out a "_" before or a "_copy" after.
std::vector<const Spec*> steps_named(std::string_view name, const Registry& registry);

std::vector<std::string_view> own_function_names();

// Throws StepError and NoVerdict.
Value apply(const Expression& call, const Operands& operands, Stepper& stepper);

}  // namespace stridewise::suite::specs::composed

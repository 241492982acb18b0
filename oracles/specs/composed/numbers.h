// Arithmetic on the sizes and the other plain numbers of a composed operator, as Python does it.
#pragma once

#include "oracles/specs/composed/value.h"

namespace stridewise::suite::specs::composed {

// Nothing unless all operands are numbers and the function is one on numbers. Throws StepError.
std::optional<Value> of_numbers(std::string_view function, const Operands& operands);

}  // namespace stridewise::suite::specs::composed

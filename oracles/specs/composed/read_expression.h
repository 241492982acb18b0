// Reads the right side of a step, which is written as in Python.
#pragma once

#include "oracles/case/scanner.h"
#include "oracles/specs/composed/definition.h"

namespace stridewise::suite::specs::composed {

// Its names are among the slots that `definition` has so far. Throws SyntaxError.
Expression read_expression(Scanner& scanner, Definition& definition, const Registry& registry);

// A number, a flag, a string or none, if one comes next.
std::optional<Argument> take_constant(Scanner& scanner);

// Whether a word means something of its own in a step.
bool is_reserved(std::string_view word);

}  // namespace stridewise::suite::specs::composed

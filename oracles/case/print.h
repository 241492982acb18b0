// Writes a case in its one canonical form.
#pragma once

#include <string>

#include "oracles/case/case.h"

namespace stridewise::suite {

// One line, without a line end. Arguments come in the schema's order; a flag or a memory format
// that has its default is left out.
std::string to_text(const Case& call);

// The same, reusing the storage of `text`.
void to_text(const Case& call, std::string& text);

// An operator's parameters with their defaults, as in "cat tensors dim=0".
std::string signature_text(const Schema& schema);

}  // namespace stridewise::suite

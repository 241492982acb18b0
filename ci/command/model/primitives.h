// The operators with which ExecuTorch itself works out sizes as a method runs.
#pragma once

#include <optional>

#include "oracles/case/argument.h"

namespace stridewise::suite {

// Whether an operator is the runtime's own bookkeeping, and no kernel.
bool is_primitive(std::string_view name);

// What one of those makes of one or two numbers; nothing if that is not known here.
std::optional<Argument> primitive_result(std::string_view name, const Argument& a,
                                         const Argument& b);

}  // namespace stridewise::suite

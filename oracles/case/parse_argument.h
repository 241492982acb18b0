// Reads the value of an argument that is no tensor, in a case or as a schema's default.
#pragma once

#include "oracles/case/argument.h"
#include "oracles/case/dtype.h"
#include "oracles/case/scanner.h"

namespace stridewise::suite {

// These throw SyntaxError.
Argument scan_argument(Scanner& scanner, const Parameter& parameter);
Dtype scan_dtype(Scanner& scanner);

}  // namespace stridewise::suite

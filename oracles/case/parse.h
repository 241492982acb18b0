// Reads a case from its line of text.
#pragma once

#include <optional>
#include <string_view>

#include "oracles/case/case.h"
#include "oracles/case/scanner.h"

namespace stridewise::suite {

// Gives nothing for a blank line or a comment. Throws SyntaxError.
std::optional<Case> parse_line(std::string_view line);

// The same, where a case is required.
Case parse_case(std::string_view line);

// Reads back what to_text() wrote, which default outs may have made longer than a line may be.
Case parse_printed(std::string_view text);

// A dtype's name, for other grammars built on Scanner.
Dtype scan_dtype(Scanner& scanner);

}  // namespace stridewise::suite

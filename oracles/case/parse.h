// Reads a case from its line of text.
#pragma once

#include <optional>
#include <string_view>

#include "oracles/case/case.h"
#include "oracles/case/scanner.h"

namespace stridewise::suite {

// The operators that a line may name.
class Operators {
 public:
  // A call with the schema's defaults, and no tensors yet. Throws InputError.
  virtual Case call_named(std::string_view name) const = 0;

 protected:
  ~Operators() = default;
};

// Gives nothing for a blank line or a comment. Throws SyntaxError.
std::optional<Case> parse_line(std::string_view line, const Operators& operators);

// The same, where a case is required.
Case parse_case(std::string_view line, const Operators& operators);

// Reads back what to_text() wrote, which default outs may have made longer than a line may be.
Case parse_printed(std::string_view text, const Operators& operators);

}  // namespace stridewise::suite

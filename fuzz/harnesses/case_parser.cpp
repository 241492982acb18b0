// Any bytes are either refused with a column, or a case that prints and reads back the same.
#include "fuzz/harnesses/harness.h"
#include "oracles/case/parse.h"
#include "oracles/case/print.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/specs/table.h"

namespace stridewise::suite {
namespace {

const Registry kRegistry = built_in_specs();

void check_line(std::string_view line) {
  std::optional<Case> call;
  try {
    call = parse_line(line, kRegistry);
  } catch (const SyntaxError& error) {
    require(error.column >= 1 && error.column <= line.size() + 1, "an error is within its line");
  }
  if (!call) return;
  require(parse_printed(to_text(*call), kRegistry) == *call, "a printed case reads back the same");
  const Expectation expectation = expect(*call);
  require(expectation.is_valid() || !expectation.rule.empty(), "a refusal names its rule");
}

}  // namespace
}  // namespace stridewise::suite

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::string_view text(reinterpret_cast<const char*>(data), size);
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    stridewise::suite::check_line(line);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return 0;
}

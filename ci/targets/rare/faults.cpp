#include "faults.h"

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace rare {
namespace {

ChosenFault read_fault() {
  const char* variable = std::getenv("STRIDEWISE_FAULT");
  const std::string_view wanted = variable == nullptr ? "" : variable;
  if (wanted.empty()) return {};
#define FAULT(name, kind, op, ...) \
  if (wanted == #name) return {Fault::name, op};
#include "faults.inc"
#undef FAULT
  std::fprintf(stderr, "STRIDEWISE_FAULT names an unknown fault: %s\n", variable);
  std::_Exit(2);
}

}  // namespace

const ChosenFault kChosen = read_fault();

}  // namespace rare

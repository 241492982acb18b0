#include "faults.h"

#include <cstdio>
#include <cstdlib>

namespace paired {
namespace {

uint64_t read_faults() {
  const char* variable = std::getenv("STRIDEWISE_FAULTS");
  std::string_view rest = variable == nullptr ? "" : variable;
  uint64_t faults = 0;
  while (!rest.empty()) {
    const std::string_view name = rest.substr(0, rest.find(','));
    if (fault_bit(name) == 0) {
      std::fprintf(stderr, "STRIDEWISE_FAULTS names an unknown fault: %s\n", variable);
      std::_Exit(2);
    }
    faults |= fault_bit(name);
    rest.remove_prefix(std::min(name.size() + 1, rest.size()));
  }
  return faults;
}

}  // namespace

const uint64_t kFaultsOn = read_faults();

}  // namespace paired

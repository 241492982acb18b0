// Switches for the faults planted in the faulty target.
#pragma once

#include <cstdlib>
#include <string>
#include <string_view>

namespace faulty {

// Whether STRIDEWISE_FAULTS, a list separated by commas, names this fault.
inline bool planted(std::string_view fault) {
  static const char* const kNames = std::getenv("STRIDEWISE_FAULTS");
  std::string_view names = kNames == nullptr ? "" : kNames;
  while (!names.empty()) {
    const std::string_view name = names.substr(0, names.find(','));
    if (name == fault) return true;
    names.remove_prefix(std::min(name.size() + 1, names.size()));
  }
  return false;
}

}  // namespace faulty

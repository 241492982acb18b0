// The built-in specs, for tests that name them.
#pragma once

#include "oracles/specs/table.h"

namespace stridewise::suite {

inline const Registry& built_in() {
  static const Registry kRegistry = built_in_specs();
  return kRegistry;
}

inline Case parse_case(std::string_view line) { return parse_case(line, built_in()); }
inline std::optional<Case> parse_line(std::string_view line) {
  return parse_line(line, built_in());
}

}  // namespace stridewise::suite

// What every harness has besides its LLVMFuzzerTestOneInput.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

#include "fuzz/libfuzzer.h"

namespace stridewise::suite {

// Ends the process as every engine recognises a finding.
[[noreturn]] inline void report_and_abort(const std::string& what) {
  std::fprintf(stderr, "stridewise: %s\n", what.c_str());
  std::abort();
}

inline void require(bool holds, const char* claim) {
  if (!holds) report_and_abort(std::string("it does not hold that ") + claim);
}

}  // namespace stridewise::suite

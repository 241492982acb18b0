// Finds the sanitizers and the coverage counters in the libraries that this process has loaded.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "oracles/target/declaration.h"

namespace stridewise::suite {

// The counters that -fsanitize=fuzzer-no-link puts into each library, one for each edge.
std::vector<std::span<uint8_t>> loaded_counters();

std::vector<std::string> loaded_libraries();

// Of the libraries that have been loaded since loaded_libraries() gave `before`.
Instrumentation instrumentation_since(const std::vector<std::string>& before);

}  // namespace stridewise::suite

// Finds the coverage counters that -fsanitize=fuzzer-no-link puts into a target.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace stridewise::suite {

// The counters of each instrumented library that this process has loaded, one for each edge.
std::vector<std::span<uint8_t>> loaded_counters();

}  // namespace stridewise::suite

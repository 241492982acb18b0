// Switches for the faults planted in the faulty target.
#pragma once

#include <cstdlib>
#include <random>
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

// True once in so many calls, and no sequence of calls says when. The first few are spared, so that
// it never recurs in a fresh process.
inline bool by_chance(int calls_so_far, unsigned one_in) {
  static std::minstd_rand chance(std::random_device{}());
  return calls_so_far > 30 && chance() % one_in == 0;
}

}  // namespace faulty

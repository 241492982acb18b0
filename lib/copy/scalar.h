// The small engine with no vector code, which is the whole engine when STRIDEWISE_SIMD is off.
#pragma once

#include "copy/problem.h"

namespace stridewise::internal {

/// Carries out a problem that is not empty, between `to` and `from` in place of its own addresses.
void copy_scalar(const Problem& problem, std::byte* to, const std::byte* from);

/// 0 to 3 for runs of 1, 2, 4 and 8 bytes, and 4 for any other.
inline size_t width_class(Index run_bytes) {
  static constexpr uint8_t kClasses[] = {4, 0, 1, 4, 2, 4, 4, 4, 3};
  return run_bytes <= 8 ? kClasses[run_bytes] : 4;
}

/// The labels of the loops of `copy_scalar`, by `width_class`.
inline constexpr const char* kScalarPaths[] = {"scalar/1", "scalar/2", "scalar/4", "scalar/8",
                                               "scalar/any"};

}  // namespace stridewise::internal

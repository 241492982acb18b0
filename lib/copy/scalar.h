// The small engine with no vector code, which is the whole engine when STRIDEWISE_SIMD is off.
#pragma once

#include "copy/problem.h"

namespace stridewise::internal {

/// Carries out a problem that is not empty, between `to` and `from` in place of its own addresses.
void copy_scalar(const Problem& problem, std::byte* to, const std::byte* from);

/// The label of the loop that `copy_scalar` uses for such runs.
const char* scalar_path(Index run_bytes);

/// Every label that `scalar_path` gives, and then null.
inline constexpr const char* kScalarPaths[] = {"scalar/1", "scalar/2",   "scalar/4",
                                               "scalar/8", "scalar/any", nullptr};

}  // namespace stridewise::internal

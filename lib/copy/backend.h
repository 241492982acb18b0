// The instruction sets that the vector strategies are compiled for, and the choice among them.
#pragma once

#include "copy/plan/plan.h"

namespace stridewise::internal {

struct Join;
struct Joined;
struct VectorConverters;

struct Backend {
  const char* name;
  /// Highway's bit for the instruction set, by which the other engines find their loops; or 0.
  int64_t target;
  /// Carries out a plan that is neither Scalar nor Replicate, between `to` and `from` in place of
  /// the problem's own addresses. Null for the scalar backend, which makes no plans.
  void (*run)(const Problem& problem, const Plan& plan, std::byte* to, const std::byte* from);
  /// Null if the instruction set has no quick way to convert between dtypes.
  const VectorConverters* converters;
  /// Writes the first rows of a join, and perhaps spills into the next.
  Joined (*join)(const Join& rows);
  /// How many of the first Long entries it finds to be from `least` to `most`: nearly all, or none.
  size_t (*count_within)(const std::byte* entries, size_t count, int64_t least, int64_t most);
};

/// The backends that this CPU can run, from the best at 0 to the scalar one; null after that.
const Backend* supported_backend(size_t position);

/// `supported_backend(0)`, remembered.
const Backend& best_backend();

}  // namespace stridewise::internal

// Says what is wrong with a computed result.
#pragma once

#include "oracles/judge/bounds.h"
#include "oracles/judge/marks.h"

namespace stridewise::suite {

// It is about the grossest wrong element of the plainest inputs, so that a known fault that is
// slight, or on NaN, hides no other. It says, for example, "out[0] holds 256, expected 512, which
// is 128 ULPs away; it matches a bfloat16 accumulator; 1 of 1 elements differ".
Failure outside_bound(const Computed& computed, const Manner& manner, const Marks& wrong,
                      int64_t compared);

// Such as "0.5", "0.49999 to 0.50001" or "anything".
std::string describe(const Interval& bound);

}  // namespace stridewise::suite

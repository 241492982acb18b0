// Says what is wrong with a computed result.
#pragma once

#include "oracles/judge/bounds.h"
#include "oracles/judge/marks.h"

namespace stridewise::suite {

// It is about the wrong element that was made of the plainest inputs, so that a known fault on NaN
// hides none on numbers. It says, for example, "out[0] holds 256, expected 512, which is 128 ULPs
// away; it matches a bfloat16 accumulator; 1 of 1 elements differ".
Failure outside_bound(const Computed& computed, const Manner& manner, const Marks& wrong,
                      int64_t compared);

// Whether both are wrong values, and the first comes of plainer inputs. A bug that shows on those
// is not about the others.
bool has_plainer_inputs(const Failure& failure, const Failure& other);

// What a failure says of its numbers, if they are no ordinary ones; otherwise "".
std::string about_numbers(const Failure& failure);

// The same, but alike for all finite inputs, and for all others. One bug often shows on several.
std::string broadly_about_numbers(const Failure& failure);

// Such as "0.5", "0.49999 to 0.50001" or "anything".
std::string describe(const Interval& bound);

}  // namespace stridewise::suite

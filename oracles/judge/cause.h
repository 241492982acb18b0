// Finds the mistake that would give a result which is outside its bound.
#pragma once

#include "oracles/judge/bounds.h"
#include "oracles/judge/marks.h"

namespace stridewise::suite {

struct Cause {
  std::string words;      // such as "matches a bfloat16 accumulator"; empty if none was found
  std::string_view sort;  // if the result is merely imprecise, through what
};

// Works the formula out in other manners. `wrong` is left with the elements that no lack of
// precision explains.
Cause find_cause(const Computed& computed, const Manner& declared, Marks& wrong);

}  // namespace stridewise::suite

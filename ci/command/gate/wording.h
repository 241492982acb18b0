// Puts counts into words.
#pragma once

#include "oracles/case/text.h"

namespace stridewise::suite {

// "case" or "cases", for a noun whose plural ends in a plain s.
std::string noun_for(std::integral auto count, std::string_view noun) {
  return concat(noun, count == 1 ? "" : "s");
}

// "1 case" or "2 cases".
std::string count_of(std::integral auto count, std::string_view noun) {
  return concat(count, " ", noun_for(count, noun));
}

}  // namespace stridewise::suite

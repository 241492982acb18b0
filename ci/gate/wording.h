// Puts counts into words.
#pragma once

#include "oracles/case/text.h"

namespace stridewise::suite {

// "1 case" or "2 cases", for a noun whose plural ends in a plain s.
std::string count_of(std::integral auto count, std::string_view noun) {
  return concat(count, " ", noun, count == 1 ? "" : "s");
}

}  // namespace stridewise::suite

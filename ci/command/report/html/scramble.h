// Traces each element of a wrong result back to the input element that it holds.
#pragma once

#include <optional>

#include "oracles/shrink/shrink.h"

namespace stridewise::suite {

// Input elements have the numbers that `explain` gives them: in row-major order, running on through
// the data tensors.
struct Scramble {
  static constexpr int64_t kFill = -1;
  static constexpr int64_t kUnwritten = -2;
  static constexpr int64_t kStranger = -3;  // no one input element has this value

  struct Cell {
    int64_t source;    // an input element's number, or one of the above
    std::string note;  // such as "holds self[1,0], expected self[0,1]"
    bool wrong = false;
  };

  // Consecutive elements of one tensor, in row-major order.
  struct Stretch {
    std::string tensor;
    Ints sizes;
    int64_t first = 0;
    std::vector<Cell> cells;
  };

  std::vector<Stretch> inputs;  // none if they are too large to show
  Stretch expected;
  Stretch actual;
};

// Nothing unless the failure has an excerpt that fits its case.
std::optional<Scramble> scramble_of(const FailingCase& failing);

}  // namespace stridewise::suite

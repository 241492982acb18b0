// Which results a call asks for, where its operator has ATen's `output_mask`.
#pragma once

#include "oracles/case/case.h"

namespace stridewise::suite {

// A result that is not asked for has the sizes [0]. Its out may be any tensor, and may stay as it
// is.
inline bool is_asked_for(const Case& call, int64_t result) {
  if (call.schema->out_count == 1) return true;
  if (std::ranges::count(call.schema->parameters, "output_mask", &Parameter::name) == 0)
    return true;
  const Ints& mask = call.ints("output_mask");
  return result >= std::ssize(mask) || mask[result] != 0;
}

}  // namespace stridewise::suite

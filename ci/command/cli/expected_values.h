// The values that a result must have, for `explain --json`.
#pragma once

#include <string>

#include "oracles/spec/expectation.h"
#include "oracles/spec/inputs.h"

namespace stridewise::suite {

// Whether the case's text gives every element of every input. A fill counts if the call computes.
bool has_all_values(const Case& call);

// A JSON list with the value of each element in row-major order, once converted to `dtype`: a
// number, "nan", "inf" or "-inf"; a pair of those for a complex number; or null where no one value
// is right. Of elements that compete for a place it gives the least or the greatest. `inputs` are
// as fill_inputs() gives them.
std::string values_as_json(const Result& result, Dtype dtype, const Case& call,
                           const Expectation& expectation, const Contents& inputs, bool is_high);

// What one computed element may be, in words and as the JSON of its two ends.
struct BoundText {
  std::string words = "anything";
  std::string low = "null";
  std::string high = "null";
};

// For each result of a valid call that computes, its first `most` elements in row-major order.
std::vector<std::vector<BoundText>> bounds_of(const Case& call, const Expectation& expectation,
                                              const Contents& inputs, int64_t most);

}  // namespace stridewise::suite

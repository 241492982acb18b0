// Adds, removes and resizes a dimension in all the inputs and arguments of a call together.
#pragma once

#include "oracles/shrink/edits.h"

namespace stridewise::suite {

// The rank of the highest input, or else the length of the first argument.
int64_t leading_rank(const Case& call);

// Operators line their operands up in different ways, so each of these offers a few readings.
bool offer_without_dim(const Case& call, int64_t dim, const Offer& offer);
bool offer_with_extra_dim(const Case& call, const Offer& offer);
bool offer_with_leading_dim(const Case& call, const Offer& offer);
bool offer_resized(const Case& call, int64_t input, int64_t dim, int64_t size, const Offer& offer);

// The call with `change` applied to every size of every input and every entry of a list of sizes.
Case with_all_sizes(Case call, const std::function<int64_t(int64_t)>& change);

}  // namespace stridewise::suite

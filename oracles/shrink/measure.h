// Finds the extent of a bug on purpose, so that it does not depend on what a seed happened to draw.
#pragma once

#include "oracles/draw/draw.h"
#include "oracles/shrink/identity.h"

namespace stridewise::suite {

// Whether a call fails in the variant of that number, in the way that is being measured.
using FailsAlike = std::function<bool(const Case& call, size_t variant)>;

// Runs `minimal` in every dtype and variant, and at the next few ranks.
// `variants` are the target's names for them, or just "".
Extent measure_extent(const FailingCase& minimal, const std::vector<std::string>& variants,
                      const FailsAlike& fails);

// The call with its first tensor in `dtype`, and the same rule and traits; nothing if there is
// none.
std::optional<Case> in_dtype(const Case& call, Dtype dtype);

// The same for each dtype, and for each pair of them if the call mixes dtypes.
std::vector<Case> in_every_dtype(const Case& call);

// Calls with other outs or one other number, in which its bug may show in another way. They are the
// same on every seed.
std::vector<Case> neighbours_of(const Case& call, const DrawOptions& options);

}  // namespace stridewise::suite

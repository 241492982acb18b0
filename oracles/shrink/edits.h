// The simpler calls that the shrinker tries, in tensor terms and for any operator.
#pragma once

#include <functional>

#include "oracles/spec/features.h"

namespace stridewise::suite {

// Is shown one edited call, whose outs may no longer fit. Returns true to take it and stop.
using Offer = std::function<bool(Case)>;

// Calls that lack `trait`, and are otherwise much the same. Returns whether one was taken.
bool offer_without_trait(const Case& call, Trait trait, const Offer& offer);

// Each offers calls that are simpler in one way, and returns whether one was taken: fewer
// dimensions, tensors or entries, smaller sizes or arguments, plainer tensors. The largest steps
// come first.
using Simplifier = bool (*)(const Case& call, const Offer& offer);
std::span<const Simplifier> simplifiers();

}  // namespace stridewise::suite

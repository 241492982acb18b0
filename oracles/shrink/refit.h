// Completes an edit, so that the call is still valid, or still breaks the same rule.
#pragma once

#include "oracles/shrink/edits.h"

namespace stridewise::suite {

// Offers `edited` as it is and with outs that fit it in the manner of those of `before`. If the
// edit changed the spec's verdict, it first looks for one more change that restores it.
//
// `rule` is the one to break, or "" for a valid call. The offers aim at it and may miss.
bool offer_refitted(Case edited, const Case& before, std::string_view rule, const Offer& offer);

}  // namespace stridewise::suite

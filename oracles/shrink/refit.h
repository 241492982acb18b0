// Completes an edit, so that the call is still valid, or still breaks the same rule.
#pragma once

#include "oracles/shrink/edits.h"

namespace stridewise::suite {

// What a completed edit should be.
struct Aim {
  std::string_view rule;  // the one to break, or "" for a valid call

  // If the edit changed the spec's verdict, whether to look for one more change that restores it.
  // That costs a verdict for each number of the call.
  bool repair = false;
};

// Offers `edited` as it is and with outs that fit it in the manner of those of `before`. The offers
// may miss the aim.
bool offer_refitted(Case edited, const Case& before, Aim aim, const Offer& offer);

}  // namespace stridewise::suite

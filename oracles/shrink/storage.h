// Makes the views and the contents of a call's inputs plainer.
#pragma once

#include "oracles/shrink/edits.h"

namespace stridewise::suite {

// Gives a view the strides of its order, with `gap` more elements to each step. A stride of 0
// stays.
void restride(Tensor& view, int64_t gap);

// These are simplifiers.
bool offer_tighter_views(const Case& call, const Offer& offer);
bool offer_later_contents(const Case& call, const Offer& offer);
bool offer_plainer_contents(const Case& call, const Offer& offer);

}  // namespace stridewise::suite

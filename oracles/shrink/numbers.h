// Reduces the inputs of an operator that computes to a few plain numbers.
#pragma once

#include "oracles/shrink/edits.h"

namespace stridewise::suite {

// How far the values and the Scalars of a call are from 1, in powers of two and in sign.
int64_t sum_of_exponents(const Case& call);

// These are simplifiers.

bool offer_without_contents(const Case& call, const Offer& offer);

// Gives the small inputs `:values` for what they hold.
bool offer_spelled_out(const Case& call, const Offer& offer);

// Keeps a stretch of one dimension, with the values that it held.
bool offer_stretches(const Case& call, const Offer& offer);

bool offer_plainer_numbers(const Case& call, const Offer& offer);

}  // namespace stridewise::suite

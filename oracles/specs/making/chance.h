// Tests of whether numbers may have come from a sound generator.
//
// Each compares counts with Chernoff's bound on a binomial tail, at odds of e^-55 against. One call
// has fewer than e^22 counts to choose among, so it raises a false alarm less than once in 10^14.
#pragma once

#include <span>

#include "oracles/spec/expectation.h"

namespace stridewise::suite::specs {

// A probability that is known to lie between two ends.
struct Chance {
  double least;
  double most;

  static Chance about(double chance, double slack) {
    return {std::max(chance - slack, 0.0), std::min(chance + slack, 1.0)};
  }
};

// Whether so many events are too many or too few, in independent trials.
bool is_unlikely(int64_t events, int64_t trials, Chance chance);

// By how much the grid of a floating-point dtype may move the chance of any range of values.
double coarseness_of(Dtype dtype);

// Asks whether `truths`, each 0 or 1, are independent and true with that chance.
std::optional<Flaw> flaw_in_truths(std::span<const double> truths, Chance chance);

// Asks whether `values` are independent, and have the distribution in which a share
// `share_below(x)` is less than x. They are all numbers.
std::optional<Flaw> flaw_in_sample(std::span<const double> values, double (*share_below)(double),
                                   double coarseness);

}  // namespace stridewise::suite::specs

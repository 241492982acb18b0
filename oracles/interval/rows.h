// Sums, products and moments of many terms, in whatever order a kernel takes them.
#pragma once

#include <span>
#include <vector>

#include "oracles/interval/interval.h"

namespace stridewise::suite {

// The elements that one result is made of.
struct Row {
  const Arithmetic* arithmetic;
  std::span<const Interval> terms;

  int64_t size() const { return std::ssize(terms); }
  const Interval& operator[](int64_t place) const { return terms[place]; }
  auto begin() const { return terms.begin(); }
  auto end() const { return terms.end(); }
};

// A sum so far. No partial sum in any order is larger than the positive terms together or the
// negative ones, so each addition errs by at most a rounding of that, and by at most its lesser
// term. If the terms are multiples of a power of two that makes all those sums fit, none errs.
class Total {
 public:
  // It is to have `count` terms, beside any bias.
  Total(const Arithmetic& arithmetic, int64_t count);

  void add(const Interval& term);
  Interval value() const;

  // The value over the count, where a kernel may as well divide each term.
  Interval mean() const;

  // The same two, where a kernel may keep a running mean. Each term then moves it, and rounds.
  Interval running_value() const;
  Interval running_mean() const;

 private:
  Interval with_roundings(double count) const;
  double size() const { return std::max(positive_, negative_); }

  Interval running_;  // in exact or simulated arithmetic, all there is to it
  int64_t count_;
  int64_t added_ = 0;
  double low_ = 0;
  double high_ = 0;
  double positive_ = 0;
  double negative_ = 0;
  double roundings_ = 0;  // terms that may cost a whole rounding
  double slight_ = 0;     // the others together, and what flushing to zero may lose
  int least_bit_ = INT32_MAX;
  bool is_exact_ = true;
  bool has_nan_ = false;
  bool has_plus_infinity_ = false;
  bool has_minus_infinity_ = false;
};

Interval sum(Row x);
Interval mean(Row x);
Interval product(Row x);

// The sum of products, to which a bias may yet be added.
Total dot(Row a, Row b);

// The row is not empty.
Interval max(Row x);
Interval min(Row x);

// The place of the first NaN, or else of the first that is equal to `value`.
Interval first_place_of(const Interval& value, Row x);

// By two passes, or by Welford's one.
struct Moments {
  Interval mean;
  Interval squares;  // the sum of the squared distances from the mean
};
Moments moments(Row x);

}  // namespace stridewise::suite

#include "oracles/interval/rows.h"

#include "oracles/interval/logic.h"

namespace stridewise::suite {
namespace {

// The exponent of the lowest bit that is set in a normal number.
int lowest_bit(double value) {
  const uint64_t fraction = std::bit_cast<uint64_t>(value) | uint64_t{1} << 52;
  return exponent_of(value) - 52 + std::countr_zero(fraction);
}

// What so many roundings can add up to, relative to what is rounded.
double compounded(double roundings, const FloatFormat& format) {
  const double first_order = roundings * (format.unit + kFloat64.unit);
  return first_order < 0x1p-10 ? first_order * (1 + 0x1p-9) : std::expm1(first_order);
}

bool is_lost(int64_t place, int64_t count, const Manner& manner) {
  const int64_t block = manner.loses_tail_of;
  return (manner.loses_first_term && place == 0) ||
         (block > 0 && place < count && place >= (block == 1 ? count - 1 : count / block * block));
}

Total total_of(Row x) {
  Total total(*x.arithmetic, x.size());
  for (const Interval& term : x) total.add(term);
  return total;
}

// TF32 keeps 11 bits, and may cut the rest off.
Interval as_factor(const Interval& x) {
  if (x.is_exact() || !x.arithmetic->manner->cuts_factors || x.arithmetic->dtype != Dtype::Float32)
    return x;
  return rounded(x, 0x1p-11 / x.arithmetic->format->unit);
}

}  // namespace

Total::Total(const Arithmetic& arithmetic, int64_t count)
    : running_(Interval::integer(0, arithmetic)), count_(count) {}

void Total::add(const Interval& term) {
  const Arithmetic& arithmetic = *running_.arithmetic;
  if (is_lost(added_++, count_, *arithmetic.manner)) return;
  if (arithmetic.format == nullptr || arithmetic.manner->simulates) {
    running_ = running_ + term;
    return;
  }
  running_.origins |= term.origins;
  running_.may_be_nan |= term.may_be_nan;
  if (term.is_nan() || term.low == kInfinity || term.high == -kInfinity) {
    (term.is_nan() ? has_nan_ : term.low > 0 ? has_plus_infinity_ : has_minus_infinity_) = true;
    return;
  }
  const double term_size = term.magnitude();
  if (term_size == 0) return;
  const FloatFormat& format = *arithmetic.format;
  if (term_size < size() * format.unit) {
    slight_ += term_size;
  } else {
    ++roundings_;
  }
  // Where the last bits of a term are subnormal, so may a partial sum be.
  if (term_size * format.unit < 2 * format.least_normal) {
    slight_ += format.least_normal;
    is_exact_ = false;
  }
  low_ += term.low;
  high_ += term.high;
  positive_ += std::max(term.high, 0.0);
  negative_ += std::max(-term.low, 0.0);
  is_exact_ = is_exact_ && term.is_point();
  if (is_exact_) least_bit_ = std::min(least_bit_, lowest_bit(term.low));
}

Interval Total::with_roundings(double count) const {
  const FloatFormat& format = *running_.arithmetic->format;
  const double growth = compounded(count, format);
  const double error =
      count == 0 && is_exact_ && slight_ == 0 ? 0 : growth * size() + (2 + growth) * slight_;
  const bool may_rise = has_plus_infinity_ || !(positive_ * (1 + growth) <= format.largest);
  const bool may_fall = has_minus_infinity_ || !(negative_ * (1 + growth) <= format.largest);
  if (has_nan_ || (has_plus_infinity_ && has_minus_infinity_)) return running_.with(NAN);
  Interval result = running_;
  result.may_be_nan |= may_rise && may_fall;
  if (has_plus_infinity_ || has_minus_infinity_) {
    result.low = result.high = has_plus_infinity_ ? kInfinity : -kInfinity;
    return result;
  }
  result.low = may_fall ? -kInfinity : low_ - error;
  result.high = may_rise ? kInfinity : high_ + error;
  // Terms of one sign keep it. If double has overflowed too, their sum is at least the half.
  if (negative_ == 0)
    result.low = std::isnan(result.low) ? finite(low_) / 2 : std::max(result.low, 0.0);
  if (positive_ == 0)
    result.high = std::isnan(result.high) ? finite(high_) / 2 : std::min(result.high, 0.0);
  if (std::isnan(result.low) || std::isnan(result.high)) return result.unknown();
  return either_zero(error == 0 ? result : rounded(result, 0));
}

Interval Total::value() const {
  if (running_.is_exact() || running_.arithmetic->manner->simulates) return either_zero(running_);
  // Both factors of a product may be scaled, and then the product itself rounds.
  if (running_.arithmetic->manner->scales_terms) return with_roundings(roundings_ + 2);
  const bool fits =
      is_exact_ && size() < kInfinity &&
      (size() == 0 || exponent_of(size()) - least_bit_ < running_.arithmetic->format->bits);
  return with_roundings(fits ? 0 : std::max(roundings_ - 1, 0x1p-20));
}

Interval Total::mean() const {
  if (count_ == 0 && !running_.is_exact()) return running_.with(NAN);
  const bool is_plain = running_.is_exact() || running_.arithmetic->manner->simulates;
  const Interval divided =
      (is_plain ? value() : with_roundings(roundings_ + 5)) / static_cast<double>(count_);
  // Each term may underflow as it is divided.
  if (is_plain || !divided.is_finite() || size() == 0) return divided;
  const FloatFormat& format = *running_.arithmetic->format;
  const double least = format.least_normal * static_cast<double>(count_);
  if (size() * format.unit > least * static_cast<double>(count_)) return divided;
  return loosened(divided, 0.5, least / format.unit);
}

Interval Total::running_value() const {
  return running_.arithmetic->manner->simulates ? value()
                                                : with_roundings(static_cast<double>(count_) + 8);
}

Interval Total::running_mean() const {
  Total every = *this;
  every.roundings_ = static_cast<double>(count_) + 3;
  const Interval result = every.mean();
  if (!(2 * size() < running_.arithmetic->format->largest))
    return result.is_nan() ? result : result.unknown();
  return result.is_finite() ? result : either(result, result.with(NAN));
}

Interval sum(Row x) { return total_of(x).value(); }
Interval mean(Row x) { return total_of(x).mean(); }

Interval product(Row x) {
  Interval result = Interval::integer(1, *x.arithmetic);
  if (result.is_exact() || x.arithmetic->manner->simulates) {
    for (int64_t place = 0; place < x.size(); ++place) {
      if (!is_lost(place, x.size(), *x.arithmetic->manner)) result = result * x[place];
    }
    return result;
  }
  // In another order, the large factors may come first, or the small ones.
  double large = 1;
  double small = 1;
  double roundings = 0;
  for (const Interval& factor : x) {
    result = result * factor;
    const Interval size = abs(factor);
    if (factor.is_nan() || size.high == 0 || size.low == kInfinity) continue;
    large *= std::max(size.high, 1.0);
    small *= std::min(size.low, 1.0);
    roundings += size.is_point() && lowest_bit(size.low) == exponent_of(size.low) ? 0 : 1;
  }
  const FloatFormat& format = *x.arithmetic->format;
  const double growth = 1 + compounded(roundings, format);
  const bool is_certain_nan = std::ranges::any_of(x, &Interval::is_nan);
  const bool stays_in_range =
      large * growth < format.largest && small > format.least_normal * growth;
  if (!is_certain_nan && !stays_in_range) return result.unknown();
  // What is exact in one order is so in all, since no part has more bits than the whole.
  return result.is_point() ? result : rounded(result, roundings / 2);
}

Total dot(Row a, Row b) {
  Total total(*a.arithmetic, a.size());
  for (int64_t place = 0; place < a.size(); ++place)
    total.add(as_factor(a[place]) * as_factor(b[place]));
  return total;
}

Interval max(Row x) {
  Interval most = x[0];
  for (const Interval& each : x) most = max(most, each);
  return most;
}

Interval min(Row x) {
  Interval least = x[0];
  for (const Interval& each : x) least = min(least, each);
  return least;
}

Interval first_place_of(const Interval& value, Row x) {
  for (int64_t place = 0; place < x.size(); ++place) {
    const Interval is_it = is_nan(x[place]) | equal(x[place], value);
    if (is_it.may_be_nan) break;
    if (is_it.whole != 0) return Interval::integer(place, kIndexArithmetic).from(value);
  }
  return Interval::anything(kIndexArithmetic).from(value);
}

Moments moments(Row x) {
  // One element is its own mean, with nothing to round. Kernels may square it all the same.
  if (x.size() == 1 && x[0].is_finite() && !x.arithmetic->manner->cancels &&
      4 * x[0].magnitude() * x[0].magnitude() < x.arithmetic->format->largest)
    return {either_zero(x[0] * 1), either_zero(square(x[0] + -x[0]))};
  const Interval centre = total_of(x).running_mean();
  Total squares(*x.arithmetic, x.size());
  double raw_squares = 0;
  bool has_infinity = false;
  for (const Interval& each : x) {
    squares.add(square(each - centre));
    has_infinity |= each.is_point() && !each.is_finite();
    raw_squares += each.magnitude() * each.magnitude();
  }
  if (has_infinity || centre.is_nan()) return {centre, centre.with(NAN)};
  // Merging two halves multiplies a squared distance by their counts.
  const auto count = static_cast<double>(x.size());
  if (!(4 * raw_squares * count < x.arithmetic->format->largest)) return {centre, centre.unknown()};
  const Interval spread = squares.running_value();
  return {centre,
          x.arithmetic->manner->cancels ? loosened(spread, 2 * count + 4, raw_squares) : spread};
}

}  // namespace stridewise::suite

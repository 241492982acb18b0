// All the values that a right kernel may have at one step of a formula.
//
// Each operation gives what any kernel could make of any values of its operands: rounded to the
// arithmetic's format or a wider one, or not at all, as in a fused multiply-add. A subnormal result
// may be flushed to zero. A result that needs no rounding stays one value.
#pragma once

#include "oracles/interval/arithmetic.h"

namespace stridewise::suite {

// Orders numbers with -0 before +0.
inline bool precedes(double a, double b) {
  return a < b || (a == b && std::signbit(a) && !std::signbit(b));
}
inline double lesser(double a, double b) { return precedes(b, a) ? b : a; }
inline double greater(double a, double b) { return precedes(a, b) ? b : a; }

// Both operands of an operation have one arithmetic, which must outlive them.
struct Interval {
  union {
    double low = 0;  // in floating point: the numbers low .. high, or none if low is above high
    int64_t whole;   // in exact arithmetic: the one value, as the bits of an int64
  };
  double high = 0;  // in exact arithmetic: how many values after `whole` a result may have as well
  const Arithmetic* arithmetic = nullptr;
  bool may_be_nan = false;     // in exact arithmetic: the value is undefined, and may be any
  bool is_signalling = false;  // it is an input's NaN, and not a quiet one
  uint8_t origins = 0;         // a set of marks that each result takes over from its operands

  static Interval between(double low, double high, const Arithmetic& arithmetic) {
    return {.low = low, .high = high, .arithmetic = &arithmetic};
  }

  // One value of floating-point arithmetic, which may be NaN.
  static Interval point(double value, const Arithmetic& arithmetic) {
    if (!std::isnan(value)) return between(value, value, arithmetic);
    return {.low = kInfinity, .high = -kInfinity, .arithmetic = &arithmetic, .may_be_nan = true};
  }

  static Interval anything(const Arithmetic& arithmetic) {
    return {.low = -kInfinity, .high = kInfinity, .arithmetic = &arithmetic, .may_be_nan = true};
  }

  // An integer wraps around to fit, and any that is not 0 is true.
  static Interval integer(int64_t value, const Arithmetic& arithmetic);

  // A number of the formula, as it is or rounded.
  static Interval constant(double value, const Arithmetic& arithmetic);

  bool is_exact() const { return arithmetic->format == nullptr; }

  // In exact arithmetic.
  Wide wide() const {
    return arithmetic->dtype == Dtype::UInt64 ? Wide{static_cast<uint64_t>(whole)} : Wide{whole};
  }

  // These are for floating point.
  bool is_nan() const { return low > high; }
  bool is_point() const {
    return std::bit_cast<uint64_t>(low) == std::bit_cast<uint64_t>(high) && !may_be_nan;
  }
  bool is_finite() const { return !may_be_nan && low > -kInfinity && high < kInfinity; }
  bool has_zero() const { return low <= 0 && high >= 0; }
  double magnitude() const { return std::max(std::fabs(low), std::fabs(high)); }
  bool contains(double value) const {
    return std::isnan(value) ? may_be_nan : !precedes(value, low) && !precedes(high, value);
  }

  // These carry on its arithmetic and its origins.
  Interval with(double number) const { return constant(number, *arithmetic).from(*this); }
  Interval unknown() const { return anything(*arithmetic).from(*this); }

  Interval from(const Interval& operand) const {
    Interval marked = *this;
    marked.origins |= operand.origins;
    return marked;
  }
};

// What is left of exact results in `exact` after an error of up to so many ULPs, where one rounding
// to nearest is half of one. It does not cross zero, and leaves an infinity as it is.
Interval rounded(const Interval& exact, double ulps);

// Stands in for a finite result that double could not hold.
inline double finite(double value) {
  return std::clamp(value, -kFloat64.largest, kFloat64.largest);
}

// The same for one that is not zero either.
inline double in_range(double value) {
  return value == 0 ? std::copysign(std::numeric_limits<double>::denorm_min(), value)
                    : finite(value);
}

// `x` with a further error of so many ULPs of `size`, which may cross zero.
Interval loosened(const Interval& x, double ulps, double size);

// All from the one to the other, for two forms that are both right.
Interval either(const Interval& a, const Interval& b);

// `x` as it is, or rounded to the data's dtype.
Interval stored(const Interval& x);

// As PyTorch converts: floats round to nearest, or are cut to integers, and integers wrap around.
Interval converted(const Interval& x, const Arithmetic& to);

// As it is or converted, where a kernel that computes in a wider type may do either.
Interval promoted(const Interval& x, const Arithmetic& to);

Interval operator-(const Interval& x);
Interval operator+(const Interval& a, const Interval& b);
Interval operator-(const Interval& a, const Interval& b);
Interval operator*(const Interval& a, const Interval& b);
Interval square(const Interval& x);
Interval abs(const Interval& x);

// The correctly rounded quotient, and that of any usual division, by a reciprocal too. Exact
// arithmetic rounds towards zero.
Interval quotient(const Interval& a, const Interval& b);
Interval operator/(const Interval& a, const Interval& b);

inline Interval operator+(const Interval& a, double b) { return a + a.with(b); }
inline Interval operator-(const Interval& a, double b) { return a - a.with(b); }
inline Interval operator*(const Interval& a, double b) { return a * a.with(b); }
inline Interval operator/(const Interval& a, double b) { return a / a.with(b); }
inline Interval operator+(double a, const Interval& b) { return b.with(a) + b; }
inline Interval operator-(double a, const Interval& b) { return b.with(a) - b; }
inline Interval operator*(double a, const Interval& b) { return b.with(a) * b; }
inline Interval operator/(double a, const Interval& b) { return b.with(a) / b; }

}  // namespace stridewise::suite

// The reference: MPFR's numbers, and their rounding to a format. It uses none of the intervals'
// code.
#pragma once

#include <mpfr.h>

#include <cmath>
#include <string>

#include "oracles/case/dtype.h"

namespace stridewise::suite::interval_test {

struct Format {
  Dtype dtype;
  int bits;
  int most_exponent;

  double ulp() const { return std::ldexp(1, 1 - bits); }  // of 1
  double largest() const { return std::ldexp(2 - ulp(), most_exponent); }
  double least_normal() const { return std::ldexp(1, 1 - most_exponent); }
  double least() const { return least_normal() * ulp(); }
};

inline constexpr Format kSingle{Dtype::Float32, 24, 127};
inline constexpr Format kDouble{Dtype::Float64, 53, 1023};
inline constexpr Format kHalf{Dtype::Float16, 11, 15};
inline constexpr Format kBrain{Dtype::BFloat16, 8, 127};

// A number of 192 bits, whose last is set if any beyond it would be. So it compares with a double,
// and rounds to one, as the true result of its operation does.
class Exact {
 public:
  Exact(double number = 0);
  Exact(const Exact& other);
  Exact& operator=(const Exact& other);
  ~Exact();

  template <class Function, class... Operands>
  static Exact of(Function function, const Operands&... operands) {
    Exact result;
    if (function(result.value_, operands.value_..., MPFR_RNDZ) != 0) result.make_odd();
    return result;
  }

  mpfr_srcptr get() const { return value_; }
  bool is_nan() const { return mpfr_nan_p(value_) != 0; }
  bool is_finite() const { return mpfr_number_p(value_) != 0; }
  bool is_zero() const { return mpfr_zero_p(value_) != 0; }

  // The doubles on either side.
  double below() const { return mpfr_get_d(value_, MPFR_RNDD); }
  double above() const { return mpfr_get_d(value_, MPFR_RNDU); }

  double nearest(const Format& format) const;
  bool fits(const Format& format) const { return nearest(format) == below() && below() == above(); }

 private:
  void make_odd();

  mpfr_t value_;
};

inline Exact operator-(const Exact& x) { return Exact::of(mpfr_neg, x); }
inline Exact operator+(const Exact& a, const Exact& b) { return Exact::of(mpfr_add, a, b); }
inline Exact operator-(const Exact& a, const Exact& b) { return Exact::of(mpfr_sub, a, b); }
inline Exact operator*(const Exact& a, const Exact& b) { return Exact::of(mpfr_mul, a, b); }
inline Exact operator/(const Exact& a, const Exact& b) { return Exact::of(mpfr_div, a, b); }
inline bool operator<(const Exact& a, const Exact& b) { return mpfr_less_p(a.get(), b.get()) != 0; }
inline Exact size_of(const Exact& x) { return Exact::of(mpfr_abs, x); }

// What a right kernel may do with the result of one step.
struct Rounding {
  enum Kind { Nearest, Flushed, Wider, None };

  Exact operator()(const Exact& x) const;

  Format format;
  Kind kind;
};

std::string text_of(const Exact& x);

}  // namespace stridewise::suite::interval_test

#include "oracles/interval/functions.h"

#include "oracles/interval/logic.h"

namespace stridewise::suite {
namespace {

// The C library's own error counts only against float64.
Interval approximated(const Interval& exact, double ulps) {
  return rounded(exact, exact.arithmetic->format == &kFloat64 ? ulps + 2 : ulps);
}

Interval spanning(double a, double b, const Interval& x) {
  Interval result = x;
  result.low = lesser(a, b);
  result.high = greater(a, b);
  return result;
}

struct Domain {
  double least = -kInfinity;
  double most = kInfinity;
};

// Of a function that only rises or only falls. It is NaN outside its domain.
template <class Function>
Interval image(Interval x, Function function, Domain domain = {}) {
  x.may_be_nan |= x.low < domain.least || x.high > domain.most;
  const double low = x.low < domain.least ? -(0 - domain.least) : x.low;
  const double high = std::min(x.high, domain.most);
  if (low > high) return x.with(NAN);
  const double first = function(low);
  return spanning(first, x.is_point() ? first : function(high), x);
}

Interval monotone(const Interval& x, double (*function)(double), double ulps, Domain domain = {}) {
  const Interval exact = image(x, function, domain);
  const Interval result = approximated(exact, ulps);
  return x.arithmetic->format->is_subnormal(exact.magnitude()) ? either_zero(result) : result;
}

// An exponential that is worked out as a power of two rounds its argument first.
Interval exponential(const Interval& x, double (*function)(double), double ulps, double argument) {
  const Interval exact = image(x, [=](double value) {
    return std::isfinite(value) && value != 0 ? in_range(function(value)) : function(value);
  });
  return approximated(exact, ulps + std::clamp(argument, 0.0, 750.0));
}

// It moves no faster than its argument.
Interval wave(const Interval& x, double (*function)(double)) {
  if (x.is_nan() || (x.is_point() && !x.is_finite())) return x.with(NAN);
  if (!x.is_finite()) return x.unknown();
  const double value = function(x.low);
  if (x.is_point()) return approximated(spanning(value, value, x), 4);
  const double width = (x.high - x.low) * (1 + 0x1p-50) + std::fabs(value) * 0x1p-50;
  return approximated(
      either_zero(spanning(std::max(value - width, -1.0), std::min(value + width, 1.0), x)), 4);
}

// Where the manner is to cancel, a function that is near 0 is worked out from terms near 1.
Interval near_one(const Interval& result) {
  const bool cancels = result.arithmetic->manner->cancels && result.is_finite();
  return cancels ? loosened(result, 4, 1) : result;
}

// The least and the greatest at the ends, for a function that is monotone in each operand there.
template <class Function>
Interval at_corners(const Interval& a, const Interval& b, Function function) {
  if (a.is_point() && b.is_point())
    return Interval::point(function(a.low, b.low), *a.arithmetic).from(a).from(b);
  Interval result = a.with(NAN).from(b);
  result.may_be_nan = a.may_be_nan || b.may_be_nan;
  for (const double x : {a.low, a.high}) {
    for (const double y : {b.low, b.high}) {
      const double corner = function(x, y);
      if (std::isnan(corner)) return a.unknown().from(b);
      result.low = lesser(result.low, corner);
      result.high = greater(result.high, corner);
    }
  }
  return result;
}

bool keeps_its_sign(const Interval& x) { return std::signbit(x.low) == std::signbit(x.high); }

Interval integer_power(const Interval& base, const Interval& exponent) {
  if (base.may_be_nan || exponent.may_be_nan) return base.unknown().from(exponent);
  Interval power = base.with(1).from(exponent);
  if (exponent.wide() < 0 && magnitude(base.wide()) != 1) return power.with(0);
  Interval factor = base;
  for (auto bits = static_cast<uint64_t>(exponent.whole); bits != 0; bits /= 2) {
    if (bits % 2 == 1) power = power * factor;
    factor = factor * factor;
  }
  return power;
}

Interval to_whole(const Interval& x, double (*function)(double)) {
  return x.is_exact() ? x : image(x, function);
}

}  // namespace

Interval sqrt(const Interval& x) { return monotone(x, std::sqrt, 3, {0}); }

Interval rsqrt(const Interval& x) {
  if (x.has_zero() && std::signbit(x.low) && !x.is_point()) return x.unknown();
  return monotone(x, [](double value) { return 1 / std::sqrt(value); }, 2, {0});
}

Interval exp(const Interval& x) {
  if (x.is_point() || x.is_nan()) return exponential(x, std::exp, 3, std::fabs(x.low));
  Interval result = x;
  result.low = exp(Interval::point(x.low, *x.arithmetic)).low;
  result.high = exp(Interval::point(x.high, *x.arithmetic)).high;
  return result;
}

Interval expm1(const Interval& x) { return near_one(exponential(x, std::expm1, 3, x.high)); }
Interval log(const Interval& x) { return monotone(x, std::log, 3, {0}); }
Interval log2(const Interval& x) { return monotone(x, std::log2, 3, {0}); }
Interval log10(const Interval& x) { return monotone(x, std::log10, 3, {0}); }
Interval log1p(const Interval& x) { return near_one(monotone(x, std::log1p, 3, {-1})); }
Interval sin(const Interval& x) { return wave(x, std::sin); }
Interval cos(const Interval& x) { return wave(x, std::cos); }

Interval tan(const Interval& x) {
  if (x.is_nan() || (x.is_point() && !x.is_finite())) return x.with(NAN);
  const bool has_pole = !(x.high - x.low < 1) || std::tan(x.low) > std::tan(x.high);
  return has_pole ? x.unknown() : monotone(x, std::tan, 5);
}

Interval asin(const Interval& x) { return monotone(x, std::asin, 4, {-1, 1}); }
Interval acos(const Interval& x) { return monotone(x, std::acos, 4, {-1, 1}); }
Interval atan(const Interval& x) { return monotone(x, std::atan, 5); }

Interval atan2(const Interval& y, const Interval& x) {
  if (y.is_nan() || x.is_nan()) return y.with(NAN).from(x);
  if (!keeps_its_sign(y) && std::signbit(x.low)) return y.unknown().from(x);
  const auto angle = [](double a, double b) {
    return a != 0 && std::isfinite(b) ? in_range(std::atan2(a, b)) : std::atan2(a, b);
  };
  return approximated(at_corners(y, x, angle), 6);
}

Interval sinh(const Interval& x) { return near_one(exponential(x, std::sinh, 4, x.magnitude())); }
Interval cosh(const Interval& x) { return exponential(abs(x), std::cosh, 4, x.magnitude()); }
Interval tanh(const Interval& x) { return near_one(monotone(x, std::tanh, 5)); }
Interval asinh(const Interval& x) { return near_one(monotone(x, std::asinh, 4)); }
Interval acosh(const Interval& x) { return monotone(x, std::acosh, 4, {1}); }
Interval atanh(const Interval& x) { return near_one(monotone(x, std::atanh, 5, {-1, 1})); }

// The formula that most vector libraries use has an absolute error.
Interval erf(const Interval& x) { return loosened(monotone(x, std::erf, 0), 8, 1); }

Interval sigmoid(const Interval& x) { return near_one(rounded(1 / (1 + exp(-x)), 1)); }

Interval pow(const Interval& base, const Interval& exponent) {
  if (base.is_exact()) return integer_power(base, exponent);
  const auto power = [](double a, double b) {
    const double result = std::pow(a, b);
    return std::isfinite(a) && std::isfinite(b) && a != 0 && !std::isnan(result) ? in_range(result)
                                                                                 : result;
  };
  if (base.is_nan() || exponent.is_nan()) {
    const bool is_open = base.is_nan() ? exponent.has_zero() : base.contains(1);
    const Interval nan = base.with(NAN).from(exponent);
    if (!is_open) return nan;
    const bool is_quiet = !base.is_signalling && !exponent.is_signalling;
    return is_quiet && (base.is_nan() ? exponent : base).is_point() ? nan.with(1)
                                                                    : either(nan, nan.with(1));
  }
  const bool is_monotone = !std::signbit(base.low) || (keeps_its_sign(base) && exponent.is_point());
  if (!is_monotone || base.may_be_nan || exponent.may_be_nan) return base.unknown().from(exponent);
  const Interval exact = at_corners(base, exponent, power);
  if (exact.is_nan()) return exact;
  // As exp(y log x), its argument is rounded.
  const double argument = std::max(std::fabs(std::log(std::fabs(exact.low))),
                                   std::fabs(std::log(std::fabs(exact.high))));
  return approximated(exact, 16 + 2 * std::min(argument, 750.0));
}

Interval floor(const Interval& x) { return to_whole(x, std::floor); }
Interval ceil(const Interval& x) { return to_whole(x, std::ceil); }
Interval trunc(const Interval& x) { return to_whole(x, std::trunc); }
Interval round(const Interval& x) { return to_whole(x, std::nearbyint); }

Interval fmod(const Interval& a, const Interval& b) {
  if (a.is_exact()) return a - quotient(a, b) * b;
  if (a.is_nan() || b.is_nan()) return a.with(NAN).from(b);
  const bool are_points = a.is_point() && b.is_point();
  const Interval times = trunc(quotient(a, b));
  if (!are_points && !(times.is_point() && times.is_finite() && keeps_its_sign(a)))
    return a.unknown().from(b);
  const Interval rest = at_corners(a, b, [](double x, double y) { return std::fmod(x, y); });
  if (a.arithmetic->manner->cancels && rest.is_finite()) return loosened(rest, 2, a.magnitude());
  return are_points && !a.arithmetic->format->is_subnormal(rest.low) ? rest : rounded(rest, 0);
}

Interval remainder(const Interval& a, const Interval& b) {
  const Interval rest = fmod(a, b);
  const Interval zero = rest.with(0);
  return either_zero(where(where((b < zero), rest > zero, rest < zero), rest + b, rest));
}

Interval floor_quotient(const Interval& a, const Interval& b) {
  const Interval ratio = quotient(a, b);
  const Interval signs_differ = (a < a.with(0)) ^ (b < b.with(0));
  if (a.is_exact()) return where(~equal(fmod(a, b), a.with(0)) & signs_differ, ratio - 1, ratio);
  // A quotient over infinity is still below zero.
  if (ratio.is_point() && ratio.low == 0)
    return where(~equal(a, a.with(0)) & signs_differ, ratio.with(-1), ratio);
  if (ratio.low == 0 && std::signbit(ratio.low) && std::isinf(b.magnitude()))
    return either(floor(ratio), ratio.with(-1));
  // Python takes the remainder away first. That makes NaN of an infinity, and rounds once more.
  if (!a.is_finite()) return either(floor(ratio), a.with(NAN));
  const bool is_small = ratio.magnitude() * a.arithmetic->format->unit < 0.125;
  return floor(is_small ? ratio : rounded(ratio, 2));
}

}  // namespace stridewise::suite

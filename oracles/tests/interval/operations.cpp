#include "oracles/tests/interval/operations.h"

#include "oracles/interval/functions.h"
#include "oracles/interval/logic.h"

namespace stridewise::suite::interval_test {
namespace {

using Ulps = std::function<double(double, double)>;
using Binary = Interval (*)(const Interval&, const Interval&);

Ulps fixed(double ulps) {
  return [=](double, double) { return ulps; };
}

Ulps with_argument(double ulps) {
  return [=](double x, double) { return ulps + std::fabs(x); };
}

template <class Reference>
Operation unary(const char* name, Operation::Kind kind, Interval (*function)(const Interval&),
                Reference reference, const Ulps& ulps = fixed(0)) {
  const auto on_numbers = [=](const Exact& x, const Exact&) {
    if constexpr (std::is_invocable_v<Reference, Exact>) {
      return reference(x);
    } else {
      return Exact::of(reference, x);
    }
  };
  return {name, kind, [=](const Interval& x, const Interval&) { return function(x); }, on_numbers,
          ulps};
}

template <class Reference>
Operation binary(const char* name, Operation::Kind kind, Binary function, Reference reference,
                 const Ulps& ulps = fixed(0)) {
  if constexpr (std::is_invocable_v<Reference, Exact, Exact>) {
    return {name, kind, function, reference, ulps};
  } else {
    return {name, kind, function,
            [=](const Exact& a, const Exact& b) { return Exact::of(reference, a, b); }, ulps};
  }
}

// MPFR's own gives +inf at -0, where IEEE 754 has -inf.
Exact exact_rsqrt(const Exact& x) { return x.is_zero() ? 1 / x : Exact::of(mpfr_rec_sqrt, x); }

Exact exact_sigmoid(const Exact& x) { return 1 / (1 + Exact::of(mpfr_exp, -x)); }
Exact exact_max(const Exact& a, const Exact& b) { return b.is_nan() || a < b ? b : a; }
Exact exact_min(const Exact& a, const Exact& b) { return b.is_nan() || b < a ? b : a; }

bool have_opposite_signs(const Exact& a, const Exact& b) {
  return (a < 0 && 0 < b) || (b < 0 && 0 < a);
}

Exact exact_remainder(const Exact& a, const Exact& b) {
  const Exact rest = Exact::of(mpfr_fmod, a, b);
  return have_opposite_signs(rest, b) ? rest + b : rest;
}

// As in Python, a finite number over an infinity of the other sign gives -1.
Exact exact_floor_quotient(const Exact& a, const Exact& b) {
  if (a.is_finite() && !b.is_finite() && have_opposite_signs(a, b)) return -1;
  return Exact::of(mpfr_rint_floor, a / b);
}

}  // namespace

Operand Operation::checked(const Operand& a, const Operand& b, const Rounding& rounding) const {
  const Exact exact = on_numbers(a.member, b.member);
  const Operand result{on_intervals(a.interval, b.interval),
                       kind == Unrounded ? exact : rounding(exact)};
  if (has_member(result.interval, result.member)) return result;  // the message is costly
  require_member(result.interval, result.member,
                 name + " of " + text_of(a.member) + " in " + text_of(a.interval) + " and " +
                     text_of(b.member) + " in " + text_of(b.interval));
  return result;
}

const std::vector<Operation>& operations() {
  using enum Operation::Kind;
  static const std::vector<Operation> all{
      binary("add", Rounded, suite::operator+, mpfr_add, fixed(0.5)),
      binary("subtract", Rounded, suite::operator-, mpfr_sub, fixed(0.5)),
      binary("multiply", Rounded, suite::operator*, mpfr_mul, fixed(0.5)),
      binary("quotient", Rounded, quotient, mpfr_div, fixed(0.5)),
      unary("square", Rounded, square, mpfr_sqr, fixed(0.5)),
      binary("remainder", Rounded, remainder, exact_remainder, fixed(0.5)),
      unary("negate", Unrounded, suite::operator-, mpfr_neg),
      unary("abs", Unrounded, abs, mpfr_abs),
      unary("floor", Unrounded, floor, mpfr_rint_floor),
      unary("ceil", Unrounded, ceil, mpfr_rint_ceil),
      unary("trunc", Unrounded, trunc, mpfr_rint_trunc),
      unary("round", Unrounded, round, mpfr_rint_roundeven),
      binary("fmod", Unrounded, fmod, mpfr_fmod),
      binary("max", Unrounded, max, exact_max),
      binary("min", Unrounded, min, exact_min),
      binary("divide", Approximated, suite::operator/, mpfr_div, fixed(2.5)),
      unary("sqrt", Approximated, sqrt, mpfr_sqrt, fixed(3)),
      unary("rsqrt", Approximated, rsqrt, exact_rsqrt, fixed(2)),
      unary("exp", Approximated, exp, mpfr_exp, with_argument(3)),
      unary("expm1", Approximated, expm1, mpfr_expm1,
            [](double x, double) { return 3 + std::max(x, 0.0); }),
      unary("log", Approximated, log, mpfr_log, fixed(3)),
      unary("log2", Approximated, log2, mpfr_log2, fixed(3)),
      unary("log10", Approximated, log10, mpfr_log10, fixed(3)),
      unary("log1p", Approximated, log1p, mpfr_log1p, fixed(3)),
      unary("sin", Approximated, sin, mpfr_sin, fixed(4)),
      unary("cos", Approximated, cos, mpfr_cos, fixed(4)),
      unary("tan", Approximated, tan, mpfr_tan, fixed(5)),
      unary("asin", Approximated, asin, mpfr_asin, fixed(4)),
      unary("acos", Approximated, acos, mpfr_acos, fixed(4)),
      unary("atan", Approximated, atan, mpfr_atan, fixed(5)),
      binary("atan2", Approximated, atan2, mpfr_atan2, fixed(6)),
      unary("sinh", Approximated, sinh, mpfr_sinh, with_argument(4)),
      unary("cosh", Approximated, cosh, mpfr_cosh, with_argument(4)),
      unary("tanh", Approximated, tanh, mpfr_tanh, fixed(5)),
      unary("asinh", Approximated, asinh, mpfr_asinh, fixed(4)),
      unary("acosh", Approximated, acosh, mpfr_acosh, fixed(4)),
      unary("atanh", Approximated, atanh, mpfr_atanh, fixed(5)),
      unary("erf", Approximated, erf, mpfr_erf, [](double, double y) { return 8 / std::fabs(y); }),
      binary("pow", Approximated, pow, mpfr_pow,
             [](double, double y) { return 16 + 2 * std::fabs(std::log(std::fabs(y))); }),
      unary("sigmoid", Composed, sigmoid, exact_sigmoid, with_argument(7)),
      binary("floor_quotient", Composed, floor_quotient, exact_floor_quotient, fixed(0)),
  };
  return all;
}

}  // namespace stridewise::suite::interval_test

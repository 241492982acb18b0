// An interval is as wide as its stated error and no wider, so that a wrong kernel is outside it.
#include "oracles/interval/functions.h"
#include "oracles/interval/logic.h"
#include "oracles/tests/interval/operations.h"

namespace stridewise::suite::interval_test {
namespace {

// The bounds are worked out in double, and with the C library, which shows only against float64.
double spare_ulps(const Operation& operation, const Format& format) {
  if (format.bits < kDouble.bits) return 0.001;
  return operation.kind == Operation::Rounded    ? 2.5
         : operation.kind == Operation::Composed ? 12
                                                 : 6;
}

// Calls `check` with each operation's interval, exact result and stated error at ordinary points.
template <class Check>
void for_ordinary_points(const Format& format, Check check) {
  const double a = draw_ordinary(format, -5, 3);
  const double b = draw_ordinary(format, -5, 3);
  RC_LOG() << "at " << text_of(a) << " and " << text_of(b) << "\n";
  for (const Operation& operation : operations()) {
    const Exact exact = operation.on_numbers(a, b);
    check(operation, operation.on_intervals(point(a, format), point(b, format)), exact,
          operation.ulps(a, exact.below()));
  }
}

RC_GTEST_PROP(Operations, AllowNoMoreThanTheirStatedUlps, ()) {
  const Format format = draw_format();
  for_ordinary_points(format, [&](const Operation& operation, const Interval& result,
                                  const Exact& exact, double ulps) {
    if (exact.is_nan()) return require_point(result, NAN, operation.name);
    const double size = size_of(exact).above();
    const double spare = spare_ulps(operation, format) * (operation.name == "erf" ? 1 : size);
    require_within(result, exact, (ulps * size + spare) * format.ulp(), operation.name);
  });
}

RC_GTEST_PROP(Approximations, AllowAllOfTheirStatedUlps, ()) {
  const Format format = draw_format();
  for_ordinary_points(format, [&](const Operation& operation, const Interval& result,
                                  const Exact& exact, double ulps) {
    if (operation.kind != Operation::Approximated || exact.is_nan()) return;
    const Exact error = exact * (ulps - 0.001) * format.ulp();
    require_member(result, (exact - error).nearest(kDouble), operation.name);
    require_member(result, (exact + error).nearest(kDouble), operation.name);
  });
}

RC_GTEST_PROP(Operations, GrowANarrowIntervalByNoMoreThanTheirSlope, ()) {
  const double low = std::fabs(draw_ordinary(kSingle, -3, -2));
  const double width = 0x1p-12;
  const Interval other = point(0.75, kSingle);
  const Interval x = Interval::between(low, low + width, *other.arithmetic);
  for (const Operation& operation : operations()) {
    const Exact exact = operation.on_numbers(low, 0.75);
    if (exact.is_nan() || operation.name == "round") continue;
    // From 1/8 to 1/2, the steepest is rsqrt, with 11.4.
    require_within(operation.on_intervals(x, other), exact, 12 * width, operation.name);
  }
}

RC_GTEST_PROP(RoundingsAndSelections, GiveOneValueForAnyPoints, ()) {
  const Format format = draw_format();
  const double a = draw_number(format);
  const double b = draw_partner(format, a);
  for (const Operation& operation : operations()) {
    if (operation.kind != Operation::Unrounded) continue;
    const double exact = operation.on_numbers(a, b).below();
    const bool may_flush = exact != 0 && std::fabs(exact) < format.least_normal();
    if (operation.name == "fmod" && may_flush) continue;
    if ((operation.name == "max" || operation.name == "min") && a == 0 && b == 0) continue;
    require_point(operation.on_intervals(point(a, format), point(b, format)), exact,
                  operation.name + " of " + text_of(a) + " and " + text_of(b));
  }
}

RC_GTEST_PROP(BasicOperations, GiveOneValueWhereTheResultNeedsNoRounding, ()) {
  const Format format = draw_format();
  const auto draw_short = [&] {
    const auto digits = static_cast<double>(draw_between(-40, 40));
    return std::ldexp(digits, static_cast<int>(draw_between(-format.bits, format.bits) / 2));
  };
  const double a = draw_short();
  const double b = draw_short();
  for (const Operation& operation : operations()) {
    const Exact exact = operation.on_numbers(a, b);
    if (operation.kind != Operation::Rounded || !exact.is_finite() || !exact.fits(format)) continue;
    require_within(operation.on_intervals(point(a, format), point(b, format)), exact, 0,
                   operation.name + " of " + text_of(a) + " and " + text_of(b));
  }
}

// A zero or an infinity that is the exact result is the only one allowed, and so is a NaN.
RC_GTEST_PROP(ZerosInfinitiesAndNaNs, ComeOutJustAsIeee754Says, ()) {
  const Format format = draw_format();
  const std::array<double, 9> numbers{0.0, -0.0, 1, -1, 3, -3, HUGE_VAL, -HUGE_VAL, NAN};
  const double a = draw_from(numbers);
  const double b = draw_from(numbers);
  for (const Operation& operation : operations()) {
    const Exact exact = operation.on_numbers(a, b);
    if (exact.is_finite() && !exact.is_zero()) continue;
    const std::string& name = operation.name;
    const bool has_either_zero = name == "remainder" || name == "max" || name == "min";
    if (exact.is_zero() && (has_either_zero || name == "erf")) continue;
    if (name == "floor_quotient" && std::isinf(a)) continue;  // Python gives NaN
    require_point(operation.on_intervals(point(a, format), point(b, format)), exact.below(),
                  name + " of " + text_of(a) + " and " + text_of(b));
  }
}

TEST(MaxAndMin, MayGiveEitherOfTwoZeros) {
  const Interval minus = point(-0.0, kSingle);
  const Interval plus = point(0.0, kSingle);
  for (const Interval& x : {max(minus, plus), max(plus, minus), min(minus, plus), min(plus, minus)})
    EXPECT_EQ(text_of(x), "float32 [-0, 0]");
  EXPECT_EQ(text_of(max(minus, minus)), "float32 [-0, -0]");
  EXPECT_EQ(text_of(min(plus, plus)), "float32 [0, 0]");
}

RC_GTEST_PROP(Comparisons, AreSettledForAnyPoints, ()) {
  const Format format = draw_format();
  const double x = draw_number(format);
  const double y = draw_partner(format, x);
  const Interval a = point(x, format);
  const Interval b = point(y, format);
  const std::pair<Interval, bool> truths[] = {{a < b, x < y},
                                              {a <= b, x <= y},
                                              {a > b, x > y},
                                              {a >= b, x >= y},
                                              {equal(a, b), x == y},
                                              {is_nan(a), std::isnan(x)},
                                              {is_infinite(a), std::isinf(x)}};
  for (const auto& [truth, holds] : truths) {
    RC_ASSERT(text_of(truth) == (holds ? "bool 1" : "bool 0"));
    require_point(where(truth, a, b), holds ? x : y, "where");
  }
}

RC_GTEST_PROP(APoint, ContainsItselfAndNothingElse, ()) {
  const Format format = draw_format();
  const double x = draw_number(format);
  const double y = draw_partner(format, x);
  const bool is_same = std::isnan(x) ? std::isnan(y) : x == y && std::signbit(x) == std::signbit(y);
  RC_ASSERT(point(x, format).contains(y) == is_same);
}

}  // namespace
}  // namespace stridewise::suite::interval_test

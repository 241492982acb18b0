// Rounding to a format, and conversions between floating-point dtypes.
#include "oracles/tests/interval/operations.h"

namespace stridewise::suite::interval_test {
namespace {

constexpr std::array kFormats{kSingle, kDouble, kHalf, kBrain};

// Any double, and often one at or beside a tie of `format`.
double draw_to_round(const Format& format) {
  if (draw_between(0, 3) == 0) return draw_number(kDouble);
  const double number = draw_number(format);
  if (!std::isfinite(number)) return number;
  const double binade = number == 0 ? 0 : std::ldexp(1, std::ilogb(number));
  const double step = std::max(binade, format.least_normal()) * format.ulp();
  const double tie = number + step / 4 * static_cast<double>(draw_between(-2, 2));
  return std::nextafter(tie, draw_from(std::array{tie, -HUGE_VAL, HUGE_VAL}));
}

RC_GTEST_PROP(Nearest, RoundsAsMpfrDoesInEachFormat, ()) {
  for (const Format& format : kFormats) {
    const double number = draw_to_round(format);
    require_point(point(format_of(format.dtype).nearest(number), format),
                  Exact(number).nearest(format), "the nearest to " + text_of(number));
  }
}

TEST(Nearest, RoundsAsMpfrDoesAtAndBesideEachTieOfThe16BitFormats) {
  for (const Format& format : {kHalf, kBrain}) {
    double step = format.least();
    for (double number = 0; number <= format.largest();) {
      const double tie = number + step / 2;
      for (const double near : {std::nextafter(tie, 0), tie, -std::nextafter(tie, HUGE_VAL)})
        ASSERT_EQ(format_of(format.dtype).nearest(near), Exact(near).nearest(format)) << near;
      number += step;
      if (number * format.ulp() == 2 * step) step *= 2;
    }
  }
}

RC_GTEST_PROP(Conversion, HoldsAnyMemberRoundedOnceOrByWayOfFloat32, ()) {
  const Format to = draw_from(kFormats);
  const Operand x = draw_around(kDouble, draw_to_round(to));
  const Interval result = converted(x.interval, arithmetic_of(to.dtype));
  const double once = x.member.nearest(to);
  const double twice = to.bits < kSingle.bits ? Exact(x.member.nearest(kSingle)).nearest(to) : once;
  require_member(result, once, text_of(x.interval));
  require_member(result, twice, text_of(x.interval));
  if (x.interval.is_point() && once == twice) require_point(result, once, text_of(x.interval));
}

RC_GTEST_PROP(OutsOf16Bits, HoldTheCorrectlyRoundedResultAndTheOneFromFloat32, ()) {
  const Format format = draw_from(std::array{kHalf, kBrain});
  const double a = draw_number(format);
  const double b = draw_partner(format, a);
  for (const Operation& operation : operations()) {
    const Interval out = converted(operation.on_intervals(point(a, format), point(b, format)),
                                   arithmetic_of(format.dtype));
    const Exact exact = operation.on_numbers(a, b);
    const std::string what = operation.name + " of " + text_of(a) + " and " + text_of(b);
    require_member(out, exact.nearest(format), what);
    require_member(out, Exact(exact.nearest(kSingle)).nearest(format), what);
  }
}

RC_GTEST_PROP(OutsOf16Bits, AllowAtMostTheTwoNumbersBesideAnOrdinaryResult, ()) {
  const Format format = draw_from(std::array{kHalf, kBrain});
  const double a = draw_ordinary(format, -2, 1);
  const double b = draw_ordinary(format, -2, 1);
  for (const Operation& operation : operations()) {
    const Exact exact = operation.on_numbers(a, b);
    if (!exact.is_finite()) continue;
    const Interval out = converted(operation.on_intervals(point(a, format), point(b, format)),
                                   arithmetic_of(format.dtype));
    const double size = std::max(size_of(exact).above(), format.least_normal());
    require_within(out, exact, 0.6 * format.ulp() * size, operation.name);
  }
}

RC_GTEST_PROP(StoredAndPromotedValuesAndConstants, AreAsGivenOrRoundedAndNoFurtherOff, ()) {
  const Format format = draw_from(kFormats);
  const Arithmetic& arithmetic = arithmetic_of(format.dtype);
  const double number = draw_to_round(format);
  const double wide = Exact(number).nearest(format.bits > kSingle.bits ? kDouble : kSingle);
  const double narrow = Exact(number).nearest(format);
  const auto require_hull = [&](const Interval& x, const std::vector<double>& roundings) {
    require_member(x, number, "a value");
    for (const double each : roundings) require_member(x, each, text_of(number));
    if (std::isnan(number)) return require_point(x, NAN, "NaN");
    for (const double end : {x.low, x.high})
      RC_ASSERT(end == number || std::ranges::count(roundings, end) > 0);
  };
  require_hull(Interval::constant(number, arithmetic), {wide});
  require_hull(stored(point(number, format)), {narrow});
  require_hull(promoted(point(number, kDouble), arithmetic),
               {wide, narrow, Exact(wide).nearest(format)});
}

}  // namespace
}  // namespace stridewise::suite::interval_test

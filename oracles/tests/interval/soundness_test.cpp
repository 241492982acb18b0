// No value that a right kernel may compute is left out of an interval.
#include "oracles/interval/complex.h"
#include "oracles/tests/interval/operations.h"

namespace stridewise::suite::interval_test {
namespace {

std::pair<Operand, Operand> draw_pair(const Format& format) {
  const double first = draw_number(format);
  const double second = draw_partner(format, first);
  return {draw_around(format, first), draw_around(format, second)};
}

RC_GTEST_PROP(Operations, HoldTheExactResultOfAnyMembersAndEachRoundingOfIt, ()) {
  const Format format = draw_format();
  const auto [a, b] = draw_pair(format);
  for (const Operation& operation : operations()) {
    for (const Rounding::Kind kind : {Rounding::None, Rounding::Nearest, Rounding::Flushed})
      operation.checked(a, b, {format, kind});
  }
}

RC_GTEST_PROP(Division, HoldsAProductWithTheRoundedReciprocal, ()) {
  const Format format = draw_format();
  const Rounding round = draw_rounding(format);
  const auto [a, b] = draw_pair(format);
  require_member(a.interval / b.interval, round(a.member * round(1 / b.member)),
                 text_of(a.interval) + " / " + text_of(b.interval));
}

RC_GTEST_PROP(MultiplyAdd, HoldsTheFusedResultAndTheTwiceRoundedOne, ()) {
  const Format format = draw_format();
  const Rounding round{format, Rounding::Nearest};
  const auto [a, b] = draw_pair(format);
  const Exact product = round(a.member * b.member);
  const Operand c = draw_around(format, draw_partner(format, product.below()));
  const Interval result = a.interval * b.interval + c.interval;
  const Exact fused = Exact::of(mpfr_fma, a.member, b.member, c.member);
  for (const Exact& value : {fused, round(fused), round(product + c.member)})
    require_member(result, value, "a * b + c");
}

// Each step takes any two earlier values. A product that is left unrounded makes a fused step.
void check_chain(const Format& format, const std::function<Rounding()>& rounding) {
  const auto [a, b] = draw_pair(format);
  const double plain = draw_ordinary(format);
  std::vector<Operand> values{a, b, {point(plain, format), plain}};
  for (int step = 0; step < 8; ++step) {
    const int64_t last = draw_between(0, 1) == 0 ? 3 : std::ssize(operations()) - 1;
    const Operation& operation = operations()[draw_between(0, last)];
    const Operand left = draw_from(values);
    const Operand right = draw_from(values);
    const Operand result = operation.checked(left, right, rounding());
    // MPFR would take minutes over the sine of a far larger number.
    const mpfr_srcptr number = result.member.get();
    if (!mpfr_regular_p(number) || std::abs(mpfr_get_exp(number)) < 5000) values.push_back(result);
  }
}

RC_GTEST_PROP(Chains, HoldTheResultWithEachStepRounded, ()) {
  const Format format = draw_format();
  check_chain(format, [&] { return Rounding{format, Rounding::Nearest}; });
}

RC_GTEST_PROP(Chains, HoldTheResultWithNoStepRounded, ()) {
  const Format format = draw_format();
  check_chain(format, [&] { return Rounding{format, Rounding::None}; });
}

RC_GTEST_PROP(Chains, HoldTheResultWithAnyStepFusedWidenedOrFlushed, ()) {
  const Format format = draw_format();
  check_chain(format, [&] { return draw_rounding(format); });
}

void require_possible(const Interval& truth, bool value, const std::string& what) {
  RC_LOG() << what << " is " << text_of(truth) << "\n";
  RC_ASSERT(truth.may_be_nan || truth.whole == int64_t{value});
}

RC_GTEST_PROP(Comparisons, LeaveOpenWhatAnyMembersDisagreeOn, ()) {
  const auto [a, b] = draw_pair(draw_format());
  const double x = a.member.below();
  const double y = b.member.below();
  require_possible(a.interval < b.interval, x < y, "a < b");
  require_possible(a.interval <= b.interval, x <= y, "a <= b");
  require_possible(a.interval > b.interval, x > y, "a > b");
  require_possible(a.interval >= b.interval, x >= y, "a >= b");
  require_possible(equal(a.interval, b.interval), x == y, "a == b");
  require_possible(is_nan(a.interval), std::isnan(x), "is_nan");
  require_possible(is_infinite(a.interval), std::isinf(x), "is_infinite");
  require_member(where(a.interval < b.interval, a.interval, -b.interval), x < y ? x : -y, "where");
}

RC_GTEST_PROP(Either, HoldsTheMembersOfBoth, ()) {
  const auto [a, b] = draw_pair(draw_format());
  require_member(either(a.interval, b.interval), a.member, "either");
  require_member(either(a.interval, b.interval), b.member, "either");
}

RC_GTEST_PROP(ComplexNumbers, HoldTheTextbookProductAndSmithsQuotient, ()) {
  const Format format = draw_format();
  const Rounding r = draw_rounding(format);
  const auto draw_part = [&] {
    return draw_between(0, 7) < 7 ? draw_ordinary(format, -12, 12) : draw_number(format);
  };
  const std::array parts{draw_part(), draw_part(), draw_part(), draw_part()};
  const Complex z{point(parts[0], format), point(parts[1], format)};
  const Complex w{point(parts[2], format), point(parts[3], format)};
  const auto [a, b, c, d] = std::array<Exact, 4>{parts[0], parts[1], parts[2], parts[3]};
  const auto require_parts = [](const Complex& x, const Exact& real, const Exact& imaginary,
                                const std::string& what) {
    require_member(x.real, real, "the real part of " + what);
    require_member(x.imaginary, imaginary, "the imaginary part of " + what);
  };
  RC_LOG() << text_of(a) << " " << text_of(b) << " " << text_of(c) << " " << text_of(d) << "\n";
  require_parts(z + w, r(a + c), r(b + d), "a sum");
  require_parts(z - w, r(a - c), r(b - d), "a difference");
  require_parts(z * w, r(r(a * c) - r(b * d)), r(r(a * d) + r(b * c)), "a product");
  const Exact norm = c * c + d * d;
  require_parts(z / w, (a * c + b * d) / norm, (b * c - a * d) / norm, "a quotient");
  if (size_of(c) < size_of(d)) return;
  const Exact ratio = r(d / c);
  const Exact bottom = r(c + r(d * ratio));
  require_parts(z / w, r(r(a + r(b * ratio)) / bottom), r(r(b - r(a * ratio)) / bottom),
                "Smith's quotient");
}

}  // namespace
}  // namespace stridewise::suite::interval_test

#include "oracles/tests/interval/operands.h"

#include <map>
#include <numbers>

namespace stridewise::suite::interval_test {
namespace {

bool is_at_most(double a, double b) { return a == b ? std::signbit(a) || !std::signbit(b) : a < b; }

double draw_sign() { return draw_between(0, 1) == 0 ? 1 : -1; }

// Within so many ULPs.
double draw_beside(const Format& format, double number, int64_t ulps) {
  const double factor = 1 + static_cast<double>(draw_between(-ulps, ulps)) * format.ulp();
  return Exact(number * factor).nearest(format);
}

[[noreturn]] void fail(std::string_view what, const Interval& x, const std::string& complaint) {
  RC_FAIL(std::string(what) + " is " + text_of(x) + ", which " + complaint);
  std::abort();
}

}  // namespace

int64_t draw_between(int64_t low, int64_t high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

uint64_t draw_bits() { return *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint64_t>()); }

Format draw_format() { return draw_between(0, 1) == 0 ? kSingle : kDouble; }

Rounding draw_rounding(const Format& format) {
  return {format, static_cast<Rounding::Kind>(draw_between(Rounding::Nearest, Rounding::None))};
}

double draw_ordinary(const Format& format, int least, int most) {
  const uint64_t bits = draw_bits();
  const double size = 1 + static_cast<double>(bits >> (65 - format.bits)) * format.ulp();
  const auto exponent = static_cast<int>(draw_between(least, most));
  return Exact(std::ldexp(bits % 2 == 0 ? size : -size, exponent)).nearest(format);
}

double draw_number(const Format& format) {
  const int most = format.most_exponent;
  switch (draw_between(0, 8)) {
    case 0:
      return static_cast<double>(draw_between(-12, 12)) / 2;
    case 1:
      return draw_sign() * draw_from(std::array<double, 6>{0, 0, 1, HUGE_VAL, HUGE_VAL, NAN});
    case 2:
      return draw_sign() *
             draw_from(std::array{format.largest(), format.least_normal(), format.least()});
    case 3:
      return draw_ordinary(format, 2 - most - format.bits, 2 - most);
    case 4:
      return draw_ordinary(format, most - 2, most);
    case 5:
      return draw_ordinary(format, -most, most);
    case 6: {
      // Where functions have zeros and poles, where exp leaves the range, and where halves end.
      using std::numbers::ln2, std::numbers::pi;
      const double landmarks[] = {
          1, pi / 2, pi, 3 * pi / 2, ln2 * (most + 1), ln2 * (most - 1), 1 / format.ulp()};
      const double landmark = draw_sign() * draw_from(landmarks);
      return draw_beside(format, landmark, 2);
    }
    default:
      return draw_ordinary(format);
  }
}

double draw_partner(const Format& format, double other) {
  if (draw_between(0, 3) < 3) return draw_number(format);
  const double like = draw_sign() * other;
  return draw_beside(format, like, 1);
}

const Arithmetic& arithmetic_of(Dtype dtype) {
  static std::map<Dtype, Arithmetic> made;
  return made.try_emplace(dtype, dtype, kUsualManner).first->second;
}

Operand draw_around(const Format& format, double member) {
  Interval x = point(member, format);
  const int64_t shape = draw_between(0, 5);
  for (int end = 0; shape >= 3 && end < 2; ++end) {
    const double other = shape == 3   ? draw_beside(format, member, 2)
                         : shape == 4 ? draw_beside(format, member, int64_t{1} << (format.bits - 3))
                                      : draw_number(format);
    x.may_be_nan |= std::isnan(other);
    if (is_at_most(other, x.low)) x.low = other;
    if (is_at_most(x.high, other)) x.high = other;
  }
  return {x, member};
}

std::string text_of(const Interval& x) {
  const std::string dtype = dtype_name(x.arithmetic->dtype);
  if (x.is_exact()) return dtype + (x.may_be_nan ? " undefined" : " " + std::to_string(x.whole));
  if (x.low > x.high) return dtype + " NaN";
  return dtype + " [" + text_of(x.low) + ", " + text_of(x.high) + (x.may_be_nan ? "] or NaN" : "]");
}

bool has_member(const Interval& x, const Exact& value) {
  if (value.is_nan()) return x.may_be_nan;
  return is_at_most(x.low, value.below()) && is_at_most(value.above(), x.high);
}

void require_member(const Interval& x, const Exact& value, std::string_view what) {
  if (!has_member(x, value)) fail(what, x, "leaves out " + text_of(value));
}

void require_point(const Interval& x, double value, std::string_view what) {
  const bool holds = std::isnan(value) ? x.may_be_nan && x.low > x.high
                                       : !x.may_be_nan && is_at_most(value, x.low) &&
                                             is_at_most(x.high, value) && x.low <= x.high;
  if (!holds) fail(what, x, "is not just " + text_of(value));
}

void require_within(const Interval& x, const Exact& centre, double radius, std::string_view what) {
  const bool holds = !x.may_be_nan && x.low <= x.high && (centre - x.low).above() <= radius &&
                     (x.high - centre).above() <= radius;
  if (!holds) fail(what, x, "is not within " + text_of(radius) + " of " + text_of(centre));
}

}  // namespace stridewise::suite::interval_test

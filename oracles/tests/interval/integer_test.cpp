// Integers and bools are exact and wrap around, as 128-bit arithmetic cut to their width does.
#include "oracles/interval/functions.h"
#include "oracles/interval/logic.h"
#include "oracles/interval/rows.h"
#include "oracles/tests/interval/operands.h"

namespace stridewise::suite::interval_test {
namespace {

struct IntegerType {
  Dtype dtype;
  int bits;
  bool is_signed;

  Wide wrap(Wide value) const {
    const Wide count = Wide{1} << bits;
    const Wide rest = (value % count + count) % count;
    return is_signed && rest >= count / 2 ? rest - count : rest;
  }

  // Two uint64 values have a product that only the unsigned type holds.
  Wide times(Wide a, Wide b) const {
    return wrap(static_cast<Wide>(static_cast<__uint128_t>(a) * static_cast<__uint128_t>(b)));
  }

  Interval interval(Wide value) const {
    return Interval::integer(wrapped(value), arithmetic_of(dtype));
  }

  Wide draw() const {
    const int64_t kind = draw_between(0, 3);
    if (kind == 3) return wrap(draw_bits());
    if (kind == 0) return wrap(draw_between(-3, 3));
    const Wide power = Wide{1} << (kind == 1 ? bits - 1 : draw_between(0, bits));
    return wrap(power + draw_between(-1, 1));
  }

  void require(const Interval& x, Wide value, const char* what) const {
    RC_LOG() << what << " is " << text_of(x) << "\n";
    RC_ASSERT(x.arithmetic->dtype == dtype && !x.may_be_nan);
    RC_ASSERT(x.whole == wrapped(wrap(value)));
  }
};

constexpr IntegerType kIntegerTypes[] = {
    {Dtype::Int8, 8, true},     {Dtype::Int16, 16, true},   {Dtype::Int32, 32, true},
    {Dtype::Int64, 64, true},   {Dtype::UInt8, 8, false},   {Dtype::UInt16, 16, false},
    {Dtype::UInt32, 32, false}, {Dtype::UInt64, 64, false},
};
constexpr IntegerType kTruth{Dtype::Bool, 1, false};

struct Integers {
  IntegerType type = draw_from(kIntegerTypes);
  Wide x = type.draw();
  Wide y = type.draw();
  Interval a = type.interval(x);
  Interval b = type.interval(y);
};

RC_GTEST_PROP(IntegerArithmetic, WrapsAround, ()) {
  const auto [type, x, y, a, b] = Integers();
  type.require(a + b, x + y, "a + b");
  type.require(a - b, x - y, "a - b");
  type.require(a * b, type.times(x, y), "a * b");
  type.require(-a, -x, "-a");
  type.require(abs(a), x < 0 ? -x : x, "abs");
  type.require(square(a), type.times(x, x), "square");
  for (const Interval& same : {floor(a), ceil(a), trunc(a), round(a)})
    type.require(same, x, "a rounding");
}

RC_GTEST_PROP(IntegerDivision, TruncatesOrFloorsAndIsUndefinedByZero, ()) {
  const auto [type, x, y, a, b] = Integers();
  if (y == 0) {
    for (const Interval& result : {a / b, fmod(a, b), remainder(a, b), floor_quotient(a, b)})
      RC_ASSERT(result.may_be_nan);
    return;
  }
  const Wide rest = (x % y + y) % y;
  type.require(a / b, x / y, "a / b");
  type.require(fmod(a, b), x % y, "fmod");
  type.require(remainder(a, b), rest, "remainder");
  type.require(floor_quotient(a, b), (x - rest) / y, "floor_quotient");
}

RC_GTEST_PROP(IntegerPowers, AreRepeatedProductsOrTruncatedReciprocals, ()) {
  const IntegerType type = draw_from(kIntegerTypes);
  const Wide base = type.draw();
  const int64_t exponent = draw_between(type.is_signed ? -5 : 0, 70);
  Wide power = 1;
  for (int64_t step = 0; step < std::abs(exponent); ++step) power = type.times(power, base);
  if (exponent < 0 && base != 1 && base != -1) power = 0;
  type.require(pow(type.interval(base), type.interval(exponent)), power, "pow");
}

RC_GTEST_PROP(IntegerComparisons, TellApartWhatADoubleCannot, ()) {
  const auto [type, x, y, a, b] = Integers();
  kTruth.require(a < b, x < y, "a < b");
  kTruth.require(a <= b, x <= y, "a <= b");
  kTruth.require(equal(a, b), x == y, "a == b");
  kTruth.require(equal(a, a + 1), 0, "a == a + 1");
  kTruth.require(is_nan(a) | is_infinite(a), 0, "is_nan or is_infinite");
  type.require(max(a, b), std::max(x, y), "max");
  type.require(min(a, b), std::min(x, y), "min");
}

RC_GTEST_PROP(BitOperations, ShiftAllOutForACountThatIsNegativeOrPastTheWidth, ()) {
  const auto [type, x, y, a, b] = Integers();
  type.require(a & b, x & y, "a & b");
  type.require(a | b, x | y, "a | b");
  type.require(a ^ b, x ^ y, "a ^ b");
  type.require(~a, ~x, "~a");
  for (const Wide count : {y, type.wrap(draw_between(-2, type.bits + 2))}) {
    const int places = count < 0 || count > type.bits ? type.bits : static_cast<int>(count);
    type.require(a << type.interval(count), type.times(x, Wide{1} << places), "a << count");
    type.require(a >> type.interval(count), x >> places, "a >> count");
  }
}

RC_GTEST_PROP(Bools, AddAsOrAndMultiplyAsAnd, (bool x, bool y)) {
  const Interval a = kTruth.interval(x ? 2 : 0);
  const Interval b = kTruth.interval(y ? -1 : 0);
  kTruth.require(a + b, x || y, "a + b");
  kTruth.require(a * b, x && y, "a * b");
  kTruth.require(a ^ b, x != y, "a ^ b");
  kTruth.require(~a, !x, "~a");
}

RC_GTEST_PROP(IntegerRows, WrapAroundInSumsProductsAndDots, ()) {
  const IntegerType type = draw_from(kIntegerTypes);
  std::vector<Interval> terms;
  Wide total = 0;
  Wide squares = 0;
  Wide all = 1;
  for (int64_t left = draw_between(0, 6); left > 0; --left) {
    const Wide term = type.draw();
    terms.push_back(type.interval(term));
    total += term;
    squares += type.times(term, term);
    all = type.times(all, term);
  }
  const Row row{&arithmetic_of(type.dtype), terms};
  type.require(sum(row), total, "sum");
  type.require(product(row), all, "product");
  type.require(dot(row, row).value(), squares, "dot");
}

RC_GTEST_PROP(AnInteger, ConvertsByWrappingOrByRoundingOnce, ()) {
  const auto [type, x, y, a, b] = Integers();
  const IntegerType other = draw_from(kIntegerTypes);
  other.require(converted(a, arithmetic_of(other.dtype)), x, "as an integer");
  kTruth.require(converted(a, kBoolArithmetic), x != 0, "as a bool");

  const Wide half = Wide{1} << 32;
  const Exact exact = Exact(static_cast<double>(wrapped(x / half))) * 0x1p32 +
                      static_cast<double>(wrapped(x % half));
  for (const Format& format : {kSingle, kDouble, kHalf, kBrain}) {
    const Arithmetic& to = arithmetic_of(format.dtype);
    const double near = exact.nearest(format);
    require_member(converted(a, to), near, text_of(a));
    require_member(promoted(a, to), near, text_of(a));
    require_member(promoted(a, to), exact, text_of(a));
    if (format.bits == kDouble.bits || exact.fits(kSingle))
      require_point(converted(a, to), near, text_of(a));
  }
}

RC_GTEST_PROP(AFloat, IsCutToAnIntegerThatFitsAndIsUndefinedOtherwise, ()) {
  const IntegerType type = draw_from(kIntegerTypes);
  const double number = draw_between(0, 1) == 0
                            ? draw_number(kDouble)
                            : draw_partner(kDouble, static_cast<double>(type.draw()));
  const Interval result = converted(point(number, kDouble), arithmetic_of(type.dtype));
  const Wide cut = std::fabs(number) < 0x1p100 ? static_cast<Wide>(number) : kVast;
  if (type.wrap(cut) == cut) {
    type.require(result, cut, "as an integer");
  } else {
    RC_ASSERT(result.may_be_nan);
  }
  kTruth.require(converted(point(number, kDouble), kBoolArithmetic), number != 0, "as a bool");
}

}  // namespace
}  // namespace stridewise::suite::interval_test

#include "oracles/interval/logic.h"

#include <functional>

namespace stridewise::suite {
namespace {

Interval truth_of(bool may_hold, bool may_fail, const Interval& a, const Interval& b) {
  return {.whole = may_hold,
          .arithmetic = &kBoolArithmetic,
          .may_be_nan = may_hold && may_fail,
          .origins = static_cast<uint8_t>(a.origins | b.origins)};
}

template <class Compare>
Interval compared(const Interval& a, const Interval& b, Compare compare) {
  const bool is_open = a.may_be_nan || b.may_be_nan;
  if (a.is_exact()) {
    const bool holds = compare(a.wide(), b.wide());
    return truth_of(holds || is_open, !holds || is_open, a, b);
  }
  if (a.is_nan() || b.is_nan()) return truth_of(false, true, a, b);
  return truth_of(compare(a.low, b.high), is_open || !compare(a.high, b.low), a, b);
}

template <class Operation>
Interval on_bits(const Interval& a, const Interval& b, Operation operation) {
  if (!a.is_exact() || a.may_be_nan || b.may_be_nan) return a.unknown().from(b);
  return Interval::integer(operation(a.whole, b.whole), *a.arithmetic).from(a).from(b);
}

bool is_within_width(const Interval& count) {
  return count.wide() >= 0 && count.wide() < Wide{8} * element_bytes(count.arithmetic->dtype);
}

}  // namespace

Interval operator<(const Interval& a, const Interval& b) { return compared(a, b, std::less<>()); }

Interval operator<=(const Interval& a, const Interval& b) {
  return compared(a, b, std::less_equal<>());
}

Interval equal(const Interval& a, const Interval& b) {
  const Interval at_most = a <= b;
  const Interval at_least = b <= a;
  return truth_of(at_most.whole != 0 && at_least.whole != 0,
                  at_most.may_be_nan || at_least.may_be_nan, a, b);
}

Interval is_nan(const Interval& x) {
  return truth_of(!x.is_exact() && x.may_be_nan, x.is_exact() || !x.is_nan(), x, x);
}

Interval is_infinite(const Interval& x) {
  return x.is_exact() ? truth_of(false, true, x, x) : equal(abs(x), x.with(kInfinity));
}

Interval where(const Interval& truth, const Interval& a, const Interval& b) {
  return (truth.may_be_nan ? either(a, b) : truth.whole != 0 ? a : b).from(truth);
}

Interval max(const Interval& a, const Interval& b) {
  if (a.is_exact()) return where(a < b, b, a);
  if (a.is_nan() || b.is_nan()) return a.with(NAN).from(b);
  Interval result = a.from(b);
  result.low = a.low == b.low ? lesser(a.low, b.low) : std::max(a.low, b.low);
  result.high = greater(a.high, b.high);
  result.may_be_nan |= b.may_be_nan;
  if (result.low == 0 && (a.contains(-0.0) || b.contains(-0.0))) result.low = -0.0;
  return result;
}

Interval min(const Interval& a, const Interval& b) {
  return a.is_exact() ? where(b < a, b, a) : -max(-a, -b);
}

Interval either_zero(Interval x) {
  if (x.is_exact()) return x;
  if (x.low == 0) x.low = -0.0;
  if (x.high == 0) x.high = 0;
  return x;
}

Interval operator&(const Interval& a, const Interval& b) { return on_bits(a, b, std::bit_and<>()); }
Interval operator|(const Interval& a, const Interval& b) { return on_bits(a, b, std::bit_or<>()); }
Interval operator^(const Interval& a, const Interval& b) { return on_bits(a, b, std::bit_xor<>()); }
Interval operator~(const Interval& x) { return x ^ x.with(-1); }

Interval operator<<(const Interval& a, const Interval& count) {
  return on_bits(a, count, [&](uint64_t bits, int64_t places) {
    return is_within_width(count) ? static_cast<int64_t>(bits << places) : 0;
  });
}

Interval operator>>(const Interval& a, const Interval& count) {
  return on_bits(a, count, [&](int64_t, int64_t places) {
    return wrapped(a.wide() >> (is_within_width(count) ? places : 64));
  });
}

}  // namespace stridewise::suite

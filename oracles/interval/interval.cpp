#include "oracles/interval/interval.h"

#include <functional>

namespace stridewise::suite {
namespace {

// A bound is itself worked out in double: an operation and its widening, each rounded once.
constexpr double kOwnError = 2 * kFloat64.unit;

// Below this, the remainder of a product of doubles may be too small to show.
constexpr double kLeastCheckedProduct = 0x1p-960;

double towards_zero(double size, double error, const FloatFormat& format) {
  const double less = size * (1 - error);
  if (less >= format.least_normal) return less;
  // No hardware is taken to flush float16.
  return &format == &kFloat16 ? std::max(size - format.least_normal * error, 0.0) : 0;
}

double away_from_zero(double size, double error, const FloatFormat& format) {
  if (size == 0) return 0;
  const double more = size + std::max(size, format.least_normal) * error;
  return more > format.largest ? kInfinity : more;
}

double lower_end(double value, double error, const FloatFormat& format) {
  // The sign is as good as random, so for ordinary sizes it picks an end without a branch.
  const double size = std::fabs(value);
  const double ends[] = {size * (1 - error), -(size + size * error)};
  if (ends[0] >= format.least_normal && -ends[1] <= format.largest)
    return ends[std::signbit(value) ? 1 : 0];
  return std::signbit(value) ? -away_from_zero(-value, error, format)
                             : towards_zero(value, error, format);
}

Interval made_of(double low, double high, const Interval& a, const Interval& b) {
  return {.low = low,
          .high = high,
          .arithmetic = a.arithmetic,
          .may_be_nan = a.may_be_nan || b.may_be_nan,
          .origins = static_cast<uint8_t>(a.origins | b.origins)};
}

// A copy of the whole would wait for the separate stores that have just made `x`.
Interval with_ends(const Interval& x, double low, double high) {
  return {.low = low,
          .high = high,
          .arithmetic = x.arithmetic,
          .may_be_nan = x.may_be_nan,
          .is_signalling = x.is_signalling,
          .origins = x.origins};
}

Interval wrapped_result(uint64_t bits, const Interval& a, const Interval& b) {
  Interval result = Interval::integer(static_cast<int64_t>(bits), *a.arithmetic).from(a).from(b);
  result.may_be_nan = a.may_be_nan || b.may_be_nan;
  return result;
}

// `value` is what double made of two points, and `is_exact` says whether it had to round.
template <class IsExact>
Interval of_points(double value, const Interval& a, const Interval& b, IsExact is_exact) {
  const FloatFormat& format = *a.arithmetic->format;
  if (!a.is_finite() || !b.is_finite())
    return Interval::point(value, *a.arithmetic).from(a).from(b);
  if (format.nearest(value) == value && !format.is_subnormal(value) && std::isfinite(value) &&
      is_exact())
    return made_of(value, value, a, b);
  return rounded(made_of(in_range(value), in_range(value), a, b), 0.5);
}

// The least and the greatest of an operation on the ends, before any rounding.
template <class Operation>
Interval of_corners(const Interval& a, const Interval& b, Operation operation) {
  if (a.is_nan() || b.is_nan()) return a.with(NAN).from(b);
  const double corners[] = {operation(a.low, b.low), operation(a.low, b.high),
                            operation(a.high, b.low), operation(a.high, b.high)};
  // Their product is not normal if any is 0, infinite or NaN. The rest need no care.
  if (std::isnormal(corners[0] * corners[1] * corners[2] * corners[3])) {
    return made_of(std::min(std::min(corners[0], corners[1]), std::min(corners[2], corners[3])),
                   std::max(std::max(corners[0], corners[1]), std::max(corners[2], corners[3])), a,
                   b);
  }
  Interval result = made_of(kInfinity, -kInfinity, a, b);
  for (const double x : {a.low, a.high}) {
    for (const double y : {b.low, b.high}) {
      double corner = operation(x, y);
      if (std::isnan(corner)) return a.unknown().from(b);
      if (std::isfinite(x) && std::isfinite(y) && x != 0 && y != 0) corner = in_range(corner);
      result.low = lesser(result.low, corner);
      result.high = greater(result.high, corner);
    }
  }
  return result;
}

bool has_infinity(const Interval& x) { return x.low == -kInfinity || x.high == kInfinity; }

Interval unrounded_quotient(const Interval& a, const Interval& b) {
  if (b.is_point() && a.is_point() && (b.low == 0 || !b.is_finite() || !a.is_finite()))
    return Interval::point(a.low / b.low, *a.arithmetic).from(a).from(b);
  if (a.is_nan() || b.is_nan()) return a.with(NAN).from(b);
  const bool changes_sign = std::signbit(b.low) != std::signbit(b.high);
  if (changes_sign || (a.has_zero() && b.has_zero())) return a.unknown().from(b);
  return of_corners(a, b, std::divides<>());
}

Interval cut_to_integer(const Interval& x, const Arithmetic& to) {
  const double value = std::trunc(x.low);
  if (x.may_be_nan || value != std::trunc(x.high) || value < -0x1p63 || value >= 0x1p64)
    return Interval::anything(to);
  const Wide whole = value < 0 ? Wide{static_cast<int64_t>(value)} : static_cast<uint64_t>(value);
  if (whole < lowest(to.dtype) || whole > highest(to.dtype)) return Interval::anything(to);
  return Interval::integer(wrapped(whole), to);
}

// The doubles on either side of an integer, or the one that is equal to it.
Interval beside_integer(Wide value, const Arithmetic& to) {
  const double near = value < 0 ? static_cast<double>(static_cast<int64_t>(value))
                                : static_cast<double>(static_cast<uint64_t>(value));
  Interval result = Interval::point(near, to);
  if (std::fabs(near) < 0x1p53) return result;
  const Wide held = near >= 0x1p64 ? Wide{1} << 64
                    : near < 0     ? Wide{static_cast<int64_t>(near)}
                                   : Wide{static_cast<uint64_t>(near)};
  if (held > value) result.low = std::nextafter(near, -kInfinity);
  if (held < value) result.high = std::nextafter(near, kInfinity);
  return result;
}

// The same numbers in other floating-point arithmetic.
Interval relabelled(const Interval& x, const Arithmetic& to) {
  if (x.is_exact())
    return (x.may_be_nan ? Interval::anything(to) : beside_integer(x.wide(), to)).from(x);
  Interval same = x;
  same.arithmetic = &to;
  return same;
}

// Rounding keeps the sign of a zero.
Interval with_nearest(const Interval& x, const FloatFormat& format) {
  if (x.is_nan()) return x;
  return with_ends(x, std::min(x.low, format.nearest(x.low)),
                   std::max(x.high, format.nearest(x.high)));
}

}  // namespace

Interval Interval::integer(int64_t value, const Arithmetic& arithmetic) {
  if (arithmetic.format != nullptr) return constant(static_cast<double>(value), arithmetic);
  const DtypeFacts& type = facts(arithmetic.dtype);
  const int64_t spare_bits = 64 - 8 * type.bytes;
  const uint64_t raised = static_cast<uint64_t>(value) << spare_bits;
  return {.whole = type.category == Category::Bool     ? int64_t{value != 0}
                   : type.category == Category::Signed ? static_cast<int64_t>(raised) >> spare_bits
                                                       : static_cast<int64_t>(raised >> spare_bits),
          .arithmetic = &arithmetic};
}

Interval Interval::constant(double value, const Arithmetic& arithmetic) {
  if (arithmetic.format == nullptr) return integer(static_cast<int64_t>(value), arithmetic);
  const double near = arithmetic.format->nearest(value);
  if (arithmetic.manner->simulates || std::isnan(value)) return point(near, arithmetic);
  return between(std::min(value, near), std::max(value, near), arithmetic);
}

Interval rounded(const Interval& exact, double ulps) {
  if (exact.is_nan()) return exact;
  const FloatFormat& format = *exact.arithmetic->format;
  if (exact.arithmetic->manner->simulates)
    return with_ends(exact, format.nearest(exact.low), format.nearest(exact.high));
  const double error = std::min(2 * ulps * format.unit + kOwnError, 0.75);
  return with_ends(exact, lower_end(exact.low, error, format),
                   -lower_end(-exact.high, error, format));
}

Interval loosened(const Interval& x, double ulps, double size) {
  if (x.is_exact() || x.is_nan() || x.arithmetic->manner->simulates) return x;
  const FloatFormat& format = *x.arithmetic->format;
  const double error = (2 * ulps * format.unit + kOwnError) * size;
  if (!(error < kInfinity)) return x.unknown();
  if (error == 0) return x;
  return rounded(made_of(x.low - error, x.high + error, x, x), 0);
}

Interval either(const Interval& a, const Interval& b) {
  if (a.arithmetic->manner->simulates) return a;
  if (!a.is_exact()) return made_of(lesser(a.low, b.low), greater(a.high, b.high), a, b);
  Interval result = a.from(b);
  result.may_be_nan |= b.may_be_nan || a.whole != b.whole;
  return result;
}

Interval stored(const Interval& x) {
  if (x.is_exact() || x.arithmetic->manner->simulates) return x;
  return with_nearest(x, format_of(x.arithmetic->dtype));
}

Interval converted(const Interval& x, const Arithmetic& to) {
  if (x.arithmetic == &to && (to.format == nullptr || to.dtype == Dtype::Float64)) return x;
  if (x.is_exact() && x.may_be_nan) return Interval::anything(to).from(x);
  if (x.is_exact() && x.high > 0)
    return to.format == nullptr && to.dtype == x.arithmetic->dtype
               ? Interval{.whole = x.whole, .high = x.high, .arithmetic = &to}.from(x)
               : Interval::anything(to).from(x);
  if (x.is_exact() && to.format == nullptr) return Interval::integer(x.whole, to).from(x);
  if (to.dtype == Dtype::Bool) {
    const bool is_zero = x.magnitude() == 0 && !x.may_be_nan;
    return (is_zero || !x.has_zero() ? Interval::integer(!is_zero, to) : Interval::anything(to))
        .from(x);
  }
  if (to.format == nullptr) return cut_to_integer(x, to).from(x);
  Interval result = relabelled(x, to);
  if (result.is_nan()) return result;
  const FloatFormat& format = format_of(to.dtype);
  if (x.is_exact() && &format == &kFloat64) {
    std::byte bytes[8];
    encode(Number::from_integer(x.wide()), Dtype::Float64, bytes);
    return Interval::point(decode(Dtype::Float64, bytes).real, to).from(x);
  }
  // PyTorch reaches the 16-bit types by way of float32.
  if (format.bits < kFloat32.bits) result = with_nearest(result, kFloat32);
  result.low = format.nearest(result.low);
  result.high = format.nearest(result.high);
  return result;
}

Interval promoted(const Interval& x, const Arithmetic& to) {
  if (to.format == nullptr) return converted(x, to);
  const Interval same = relabelled(x, to);
  if (to.manner->simulates) return to.manner->keeps_inputs ? same : rounded(same, 0);
  return stored(with_nearest(same, *to.format));
}

Interval operator-(const Interval& x) {
  if (x.is_exact()) return wrapped_result(0 - static_cast<uint64_t>(x.whole), x, x);
  return made_of(-x.high, -x.low, x, x);
}

Interval operator+(const Interval& a, const Interval& b) {
  if (a.is_exact()) return wrapped_result(static_cast<uint64_t>(a.whole) + b.whole, a, b);
  if (a.is_point() && b.is_point()) {
    const double sum = a.low + b.low;
    return of_points(sum, a, b, [&] { return sum - a.low == b.low && sum - b.low == a.low; });
  }
  if (a.is_finite() && b.is_finite())
    return rounded(made_of(finite(a.low + b.low), finite(a.high + b.high), a, b), 0.5);
  return rounded(of_corners(a, b, std::plus<>()), 0.5);
}

Interval operator-(const Interval& a, const Interval& b) { return a + -b; }

Interval operator*(const Interval& a, const Interval& b) {
  if (a.is_exact()) return wrapped_result(static_cast<uint64_t>(a.whole) * b.whole, a, b);
  if (b.is_point() && b.low == 1 && !a.is_point() && !a.arithmetic->format->is_subnormal(a.low) &&
      !a.arithmetic->format->is_subnormal(a.high))
    return a.from(b);
  if (a.is_point() && b.is_point()) {
    const double product = a.low * b.low;
    return of_points(product, a, b, [&] {
      return a.low == 0 || b.low == 0 ||
             (std::fabs(product) > kLeastCheckedProduct && std::fma(a.low, b.low, -product) == 0);
    });
  }
  Interval result = rounded(of_corners(a, b, std::multiplies<>()), 0.5);
  result.may_be_nan |= (a.has_zero() && has_infinity(b)) || (b.has_zero() && has_infinity(a));
  return result;
}

Interval square(const Interval& x) {
  const Interval size = abs(x);
  return size * size;
}

Interval abs(const Interval& x) {
  if (x.is_exact()) return x.wide() < 0 ? -x : x;
  if (x.is_nan() || !std::signbit(x.low)) return x;
  return std::signbit(x.high) ? -x : made_of(0, x.magnitude(), x, x);
}

Interval quotient(const Interval& a, const Interval& b) {
  if (a.is_exact()) {
    if (b.whole == 0) return a.unknown().from(b);
    return wrapped_result(static_cast<uint64_t>(a.wide() / b.wide()), a, b);
  }
  if (!a.is_point() || !b.is_point() || b.low == 0) return rounded(unrounded_quotient(a, b), 0.5);
  const double ratio = a.low / b.low;
  return of_points(ratio, a, b, [&] {
    return a.low == 0 ||
           (std::fabs(a.low) > kLeastCheckedProduct && std::fma(ratio, b.low, -a.low) == 0);
  });
}

Interval operator/(const Interval& a, const Interval& b) {
  if (a.is_exact()) return quotient(a, b);
  const Interval direct = rounded(unrounded_quotient(a, b), 2.5);
  // The reciprocal of a divisor at either end of the range has lost its precision.
  const double least = 2 * a.arithmetic->format->least_normal;
  const Interval size = abs(b);
  if (size.low > least && size.high < 1 / least) return direct;
  return either(direct, a * rounded(unrounded_quotient(b.with(1), b), 2));
}

}  // namespace stridewise::suite

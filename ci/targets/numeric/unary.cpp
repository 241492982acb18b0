// Elementary functions, and rounding to whole numbers.
#include <numbers>
#include <stdexcept>

#include "approximations.h"
#include "operators.h"

namespace numeric {
namespace {

using enum Kernel;

// From here up every value is whole, and 1 is lost beside a square.
template <typename T>
constexpr T kWhole = 1 / std::numeric_limits<T>::epsilon();

template <typename T>
T exp_by_exp2(T x) {
  constexpr T kHigh = std::numbers::log2e_v<T>;
  constexpr auto kLow = static_cast<T>(std::numbers::log2e_v<long double> - kHigh);
  const T power = x * kHigh;
  const T value = std::exp2(power);
  if (value == 0 || !std::isfinite(value)) return value;
  const T lost = std::fma(x, kHigh, -power) + x * kLow;
  return std::fma(value, lost * std::numbers::ln2_v<T>, value);
}

template <typename T>
T expm1_by_exp(T x) {
  const T u = std::exp(x);
  if (std::abs(x) > 1) return u - 1;
  return u == 1 ? x : (u - 1) * (x / std::log(u));
}

template <typename T>
T log1p_by_log(T x) {
  const T u = 1 + x;
  return u == 1 || u == kInfinity<T> ? x : std::log(u) * (x / (u - 1));
}

template <typename T>
T tanh_by_expm1(T x) {
  if (std::abs(x) > 20 && !on(tanh_overflows)) return std::copysign(T{1}, x);
  const T t = std::expm1(2 * std::abs(x));
  return std::copysign(t / (t + 2), x);
}

// exp(x) / 2, which is finite a little further than exp(x) is.
template <typename T>
T half_exp(T x) {
  if (on(cosh_overflows_early)) return std::exp(x) / 2;
  const T root = std::exp(x / 2);
  return root / 2 * root;
}

template <typename T>
T sinh_by_expm1(T x) {
  if (std::abs(x) > 20) return std::copysign(half_exp(std::abs(x)), x);
  if (on(sinh_subtracts)) return std::copysign((std::exp(x) - std::exp(-x)) / 2, x);
  const T t = std::expm1(std::abs(x));
  return std::copysign((t + t / (t + 1)) / 2, x);
}

template <typename T>
T cosh_by_exp(T x) {
  if (std::abs(x) > 20) return half_exp(std::abs(x));
  const T e = std::exp(std::abs(x));
  return (e + 1 / e) / 2;
}

template <typename T>
T asinh_by_log1p(T x) {
  const T size = std::abs(x);
  if (size > kWhole<T>) return std::copysign(std::log(size) + std::numbers::ln2_v<T>, x);
  if (on(asinh_cancels) && size > 1) return std::log(x + std::sqrt(x * x + 1));
  return std::copysign(std::log1p(size + x * x / (1 + std::sqrt(x * x + 1))), x);
}

template <typename T>
T acosh_by_log1p(T x) {
  if (x < 1) return std::numeric_limits<T>::quiet_NaN();
  if (x > kWhole<T> && !on(acosh_square_overflows)) return std::log(x) + std::numbers::ln2_v<T>;
  const T t = x - 1;
  return std::log1p(t + std::sqrt(t * (t + 2)));
}

template <typename T>
T atanh_by_log1p(T x) {
  const T size = std::abs(x);
  if (size > 1) return std::numeric_limits<T>::quiet_NaN();
  return std::copysign(std::log1p(2 * size / (1 - size)) / 2, x);
}

template <typename T>
T round_by_sum(T x) {
  if (std::abs(x) >= kWhole<T> && !on(round_adds_to_large)) return x;
  return std::copysign((std::abs(x) + kWhole<T>)-kWhole<T>, x);
}

template <typename T>
T floor_by_cast(T x) {
  // What x86 gives for a value that does not fit.
  if (on(floor_through_int32) && std::isfinite(x) && std::abs(x) >= T{0x1p31}) return T{-0x1p31};
  if (std::isnan(x) || std::abs(x) >= kWhole<T>) return x;
  const auto whole = static_cast<T>(static_cast<int64_t>(x));
  return std::copysign(whole > x ? whole - 1 : whole, x);
}

template <typename T>
T unary_value(T x) {
  // clang-format off
  switch (kChosen.kernel) {
    case exp_libm: return std::exp(x);
    case exp_polynomial: case exp_polynomial_fma: case exp_low_degree: case exp_clamps:
    case exp_scale_overflows: return fast_exp(x);
    case exp_through_exp2: return exp_by_exp2(x);
    case expm1_compensated: return expm1_by_exp(x);
    case expm1_subtracts: return std::exp(x) - 1;
    case log_series: case log_short_series: case log_misreads_subnormals: return fast_log(x);
    case log_guarded: return std::log(x + static_cast<T>(1e-12));
    case log1p_compensated: return log1p_by_log(x);
    case log1p_adds: return std::log(1 + x);
    case log2_scaled: return std::log(x) * std::numbers::log2e_v<T>;
    case log10_libm: return std::log10(x);
    case log10_short_constant: return std::log(x) * (T{4343} / 10000);
    case sqrt_libm: return std::sqrt(x);
    case sqrt_times_rsqrt: return x * (1 / std::sqrt(x));
    case rsqrt_divides: return 1 / std::sqrt(x);
    case rsqrt_newton: case rsqrt_one_step: return fast_rsqrt(x);
    case reciprocal_divides: return 1 / x;
    case sin_polynomial: case sin_reduces_in_float: return fast_sin(x);
    case cos_polynomial: case cos_reduces_any_size: return fast_cos(x);
    case tan_quotient: return std::sin(x) / std::cos(x);
    case tanh_through_expm1: case tanh_overflows: return tanh_by_expm1(x);
    case tanh_rational: case tanh_saturates_early: return fast_tanh(x);
    case sinh_through_expm1: case sinh_subtracts: return sinh_by_expm1(x);
    case cosh_through_exp: case cosh_overflows_early: return cosh_by_exp(x);
    case asin_through_atan2: return std::atan2(x, std::sqrt((1 - x) * (1 + x)));
    case acos_libm: return std::acos(x);
    case acos_through_asin: return std::numbers::pi_v<T> / 2 - std::asin(x);
    case atan_in_double: return std::atan(x);
    case asinh_through_log1p: case asinh_cancels: return asinh_by_log1p(x);
    case acosh_through_log1p: case acosh_square_overflows: return acosh_by_log1p(x);
    case atanh_through_log1p: return atanh_by_log1p(x);
    case atanh_quotient: return std::log((1 + x) / (1 - x)) / 2;
    case erf_libm: return std::erf(x);
    case erf_absolute_fit: return fitted_erf(x);
    case round_by_addition: case round_adds_to_large: return round_by_sum(x);
    case round_halves_away: return std::round(x);
    case floor_through_integer: case floor_through_int32: return floor_by_cast(x);
    case ceil_through_floor: return -std::floor(-x);
    case ceil_adds_one: return std::copysign(std::floor(x) + 1, x);
    case trunc_libm: return std::trunc(x);
    case sign_compares: return static_cast<T>((x > 0) - (x < 0));
    case sign_copies_bit: return std::isnan(x) ? 0 : std::copysign(T{1}, x);
    case abs_clears_sign: return std::abs(x);
    case abs_keeps_negative_zero: return x < 0 ? -x : x;
    case neg_flips_sign: return -x;
    case neg_subtracts: return 0 - x;
    default: throw std::logic_error("the kernel has no formula");
  }
  // clang-format on
}

template <typename T>
void unary_in(const StridewiseCall& call) {
  std::vector<T> values = load<T>(tensor_at(call, 0));
  for (T& x : values) x = unary_value(x);
  store(call.outs[0], sizes_of(tensor_at(call, 0)), values);
}

}  // namespace

void unary(const StridewiseCall& call) {
  in_double(call) ? unary_in<double>(call) : unary_in<float>(call);
}

}  // namespace numeric

// Floating-point arithmetic on two tensors, or on a tensor and a scalar.
#include <cmath>
#include <numbers>
#include <stdexcept>
#include <type_traits>

#include "operators.h"
#include "shapes.h"

namespace numeric {
namespace {

using enum Kernel;

template <typename T>
T floor_quotient(T a, T b) {
  if (b == 0) return a / b;
  const T rest = std::fmod(a, b);
  const T borrow = rest != 0 && (rest < 0) != (b < 0) ? 1 : 0;
  const T quotient = std::nearbyint((a - rest) / b - borrow);
  return quotient == 0 ? std::copysign(T{0}, a / b) : quotient;
}

template <typename T>
T quotient_by_mode(T a, T b, const StridewiseArgument& mode) {
  if (mode.kind == STRIDEWISE_ARGUMENT_NONE) return a / b;
  const bool floors = std::string_view(mode.text) == "floor" && !on(div_mode_floor_truncates);
  return floors ? floor_quotient(a, b) : std::trunc(a / b);
}

template <typename T>
T floor_remainder(T a, T b) {
  const T rest = std::fmod(a, b);
  if (rest == 0 && !on(remainder_moves_zero)) return rest;
  return (a < 0) != (b < 0) ? rest + b : rest;
}

template <typename T>
T pow_with_shortcuts(T x, T y) {
  if (on(pow_scalar_truncates) && y > 2) y = std::trunc(y);
  if (y == 2) return x * x;
  if (y == 3) return x * x * x;
  if (y == -1) return 1 / x;
  if (y == T{0.5}) return std::sqrt(x);
  if (y == T{-0.5}) return 1 / std::sqrt(x);
  return std::pow(x, y);
}

template <typename T>
T pow_by_exp2(T x, T y) {
  using Wide = std::conditional_t<std::is_same_v<T, float>, double, long double>;
  if (x == 0 || !std::isfinite(x) || !std::isfinite(y)) return std::pow(x, y);
  if (x < 0 && (y != std::trunc(y) || on(pow_negative_base)))
    return std::numeric_limits<T>::quiet_NaN();
  const auto size = static_cast<T>(std::exp2(y * std::log2(Wide{std::abs(x)})));
  return x < 0 && std::fmod(y, T{2}) != 0 ? -size : size;
}

template <typename T>
T atan2_by_atan(T y, T x) {
  if (x == 0 || !std::isfinite(x)) return std::atan2(y, x);
  const T angle = std::atan(y / x);
  if (x > 0) return angle;
  const bool below = on(atan2_ignores_zero_sign) ? y < 0 : std::signbit(y);
  return below ? angle - std::numbers::pi_v<T> : angle + std::numbers::pi_v<T>;
}

template <typename T>
T flush_float16(int32_t dtype, T x) {
  return dtype == STRIDEWISE_FLOAT16 && std::abs(x) < T{0x1p-14} ? std::copysign(T{0}, x) : x;
}

template <typename T>
T binary_value(const StridewiseCall& call, T a, T b) {
  const int32_t dtype = tensor_at(call, 0).dtype;
  // clang-format off
  switch (kChosen.kernel) {
    case add_plain: case add_scalar_plain: return a + scalar_at<T>(call, 2) * b;
    case add_fma: return std::fma(scalar_at<T>(call, 2), b, a);
    case add_alpha_in_float: return a + scalar_at<float>(call, 2) * b;
    case sub_fma: return std::fma(-scalar_at<T>(call, 2), b, a);
    case mul_plain: case mul_scalar_plain: return a * b;
    case mul_flushes_float16: return flush_float16(dtype, a * b);
    case mul_scalar_narrows: return a * narrow(dtype, b);
    case div_plain: return a / b;
    case div_guarded: return a / (b + static_cast<T>(1e-12));
    case div_reciprocal_overflows: return a * (1 / b);
    case div_scalar_reciprocal: return std::isnormal(1 / b) ? a * (1 / b) : a / b;
    case div_mode_plain: case div_mode_floor_truncates:
      return quotient_by_mode(a, b, call.arguments[2]);
    case floor_divide_through_fmod: return floor_quotient(a, b);
    case floor_divide_rounds_first: return std::floor(a / b);
    case fmod_libm: return std::fmod(a, b);
    case fmod_through_quotient:
      return std::isinf(b) ? std::fmod(a, b) : std::copysign(a - std::trunc(a / b) * b, a);
    case remainder_through_fmod: case remainder_moves_zero: return floor_remainder(a, b);
    case pow_scalar_shortcuts: case pow_scalar_truncates: return pow_with_shortcuts(a, b);
    case pow_libm: return std::pow(a, b);
    case pow_through_exp2: case pow_negative_base: return pow_by_exp2(a, b);
    case pow_zero_to_zero: return a == 0 && b == 0 ? 0 : std::pow(a, b);
    case atan2_quadrants: case atan2_ignores_zero_sign: return atan2_by_atan(a, b);
    case maximum_selects: return a > b || std::isnan(a) ? a : b;
    case maximum_loses_nan: return a > b ? a : b;
    case minimum_selects: return a < b || std::isnan(a) ? a : b;
    default: throw std::logic_error("the kernel has no formula");
  }
  // clang-format on
}

template <typename T>
void binary_in(const StridewiseCall& call) {
  const bool two_tensors = call.arguments[1].kind == STRIDEWISE_ARGUMENT_TENSOR;
  Sizes sizes = sizes_of(tensor_at(call, 0));
  if (two_tensors) sizes = broadcast_sizes(sizes, sizes_of(tensor_at(call, 1)));
  std::vector<T> a = expand<T>(tensor_at(call, 0), sizes);
  const std::vector<T> b = two_tensors ? expand<T>(tensor_at(call, 1), sizes)
                                       : std::vector<T>(a.size(), scalar_at<T>(call, 1));
  for (size_t i = 0; i < a.size(); ++i) a[i] = binary_value(call, a[i], b[i]);
  store(call.outs[0], sizes, a);
}

}  // namespace

void binary(const StridewiseCall& call) {
  in_double(call) ? binary_in<double>(call) : binary_in<float>(call);
}

}  // namespace numeric

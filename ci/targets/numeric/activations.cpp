// Activation functions and clamps.
#include <numbers>
#include <stdexcept>

#include "approximations.h"
#include "operators.h"
#include "shapes.h"

namespace numeric {
namespace {

using enum Kernel;

template <typename T>
T sigmoid_of(T x) {
  return 1 / (1 + std::exp(-x));
}

template <typename T>
T sigmoid_by_sign(T x) {
  const T e = fast_exp(-std::abs(x));
  return (x < 0 ? e : 1) / (1 + e);
}

// A negative eps is none.
template <typename T>
T logit_of(T x, T eps) {
  if (eps >= 0 && x < eps) {
    x = eps;
  } else if (eps >= 0 && x > 1 - eps && !on(logit_clamps_one_side)) {
    x = 1 - eps;
  }
  if (on(logit_through_log1p) && x > T{0.25} && x < 1) return std::log1p((2 * x - 1) / (1 - x));
  return std::log(x / (1 - x));
}

template <typename T>
T gelu_of(T x, bool tanh_form) {
  constexpr T kRootHalf = std::numbers::sqrt2_v<T> / 2;
  if (!tanh_form && !on(gelu_always_tanh)) {
    return x / 2 *
           (on(gelu_through_erfc) ? std::erfc(-x * kRootHalf) : 1 + std::erf(x * kRootHalf));
  }
  constexpr auto kScale = static_cast<T>(std::numbers::sqrt2 * std::numbers::inv_sqrtpi);
  const auto cubic = static_cast<T>(on(gelu_mistyped_constant) ? 0.04715 : 0.044715);
  const T inner = kScale * (x + cubic * (x * x * x));
  return on(gelu_through_erfc) ? x * sigmoid_by_sign(2 * inner) : x / 2 * (1 + std::tanh(inner));
}

template <typename T>
T elu_of(T x, T alpha, T scale, T input_scale) {
  if (x >= 0) return x * scale;
  const T power = x * input_scale;
  return (on(elu_subtracts) ? std::exp(power) - 1 : std::expm1(power)) * (alpha * scale);
}

template <typename T>
T clamp_of(T x, T low, T high) {
  if (std::isnan(low) || std::isnan(high)) return low + high;
  if (on(hardtanh_loses_nan)) return std::fmin(std::fmax(x, low), high);
  return on(clamp_min_wins) ? std::max(std::min(x, high), low) : std::min(std::max(x, low), high);
}

template <typename T>
T activation_value(const StridewiseCall& call, T x) {
  const auto scalar = [&](size_t place, T otherwise = 0) {
    return scalar_at(call, place, otherwise);
  };
  // clang-format off
  switch (kChosen.kernel) {
    case sigmoid_plain: return sigmoid_of(x);
    case sigmoid_two_sided: return sigmoid_by_sign(x);
    case sigmoid_overflows: return std::exp(x) / (1 + std::exp(x));
    case sigmoid_cuts_off: return x < -12 ? 0 : sigmoid_of(x);
    case logit_quotient: case logit_through_log1p: case logit_clamps_one_side:
      return logit_of(x, scalar(1, -1));
    case gelu_plain: case gelu_through_erfc: case gelu_always_tanh: case gelu_mistyped_constant:
      return gelu_of(x, std::string_view(call.arguments[1].text) == "tanh");
    case elu_through_expm1: case elu_subtracts: return elu_of(x, scalar(1), scalar(2), scalar(3));
    case leaky_relu_selects: return x > 0 ? x : x * scalar(1);
    case leaky_relu_takes_larger: return std::max(x, x * scalar(1));
    case relu_selects: return x < 0 ? 0 : x;
    case relu_loses_nan: return x >= 0 ? x : 0;
    case hardtanh_selects: case hardtanh_loses_nan: case clamp_selects: case clamp_min_wins:
      return clamp_of(x, scalar(1, -kInfinity<T>), scalar(2, kInfinity<T>));
    default: throw std::logic_error("the kernel has no formula");
  }
  // clang-format on
}

template <typename T>
void activation_in(const StridewiseCall& call) {
  std::vector<T> values = load<T>(tensor_at(call, 0));
  for (T& x : values) x = activation_value(call, x);
  store(call.outs[0], sizes_of(tensor_at(call, 0)), values);
}

template <typename T>
void glu_in(const StridewiseCall& call) {
  const std::vector<T> x = load<T>(tensor_at(call, 0));
  Sizes sizes = sizes_of(tensor_at(call, 0));
  const size_t dim = wrap_dim(call.arguments[1].integer, sizes.size());
  sizes[dim] /= 2;
  const size_t half = product_of(Row<int64_t>(sizes).subspan(dim));
  std::vector<T> result(x.size() / 2);
  for (size_t i = 0; i < result.size(); ++i) {
    const size_t first = i + i / half * half;
    const T gate = sigmoid_of(x[first + half]);
    result[i] = x[first] * (on(glu_gate_in_float16) ? narrow(STRIDEWISE_FLOAT16, gate) : gate);
  }
  store(call.outs[0], sizes, result);
}

}  // namespace

void activation(const StridewiseCall& call) {
  in_double(call) ? activation_in<double>(call) : activation_in<float>(call);
}

void glu(const StridewiseCall& call) {
  in_double(call) ? glu_in<double>(call) : glu_in<float>(call);
}

}  // namespace numeric

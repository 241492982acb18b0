#include "approximations.h"

#include <algorithm>
#include <bit>
#include <numbers>

#include "kernels.h"
#include "tensor.h"

namespace numeric {
namespace {

using enum Kernel;

// log(2) in two parts. The first is short, so that its product with an exponent is exact.
constexpr float kLn2High = 2839.F / 4096;
constexpr auto kLn2Low = static_cast<float>(std::numbers::ln2 - kLn2High);

// Coefficients come lowest first.
float horner(Row<float> coefficients, float x) {
  float value = 0;
  for (size_t i = coefficients.size(); i-- > 0;) {
    value =
        on(exp_polynomial_fma) ? std::fma(value, x, coefficients[i]) : value * x + coefficients[i];
  }
  return value;
}

// sin(x + quarter_turns * pi / 2).
float shifted_sine(float x, int quarter_turns) {
  constexpr float kSine[] = {1, -1.F / 6, 1.F / 120, -1.F / 5040, 1.F / 362880};
  constexpr float kCosine[] = {1, -1.F / 2, 1.F / 24, -1.F / 720, 1.F / 40320, -1.F / 3628800};
  constexpr double kHalfPi = std::numbers::pi / 2;
  constexpr double kHalfPiRest = 6.123233995736766e-17;
  const double turns = std::nearbyint(x / kHalfPi);
  auto r = static_cast<float>(std::fma(-turns, kHalfPi, x) - turns * kHalfPiRest);
  if (on(sin_reduces_in_float)) r = x - static_cast<float>(turns) * static_cast<float>(kHalfPi);
  const int quadrant = (static_cast<int>(std::fmod(turns, 4)) + quarter_turns) & 3;
  const float value = quadrant % 2 == 0 ? r * horner(kSine, r * r) : horner(kCosine, r * r);
  return quadrant < 2 ? value : -value;
}

bool is_reducible(float x) {
  return on(cos_reduces_any_size) ? std::isfinite(x) : std::abs(x) < 1e6F;
}

}  // namespace

float fast_exp(float x) {
  constexpr float kTaylor[] = {1, 1, 1.F / 2, 1.F / 6, 1.F / 24, 1.F / 120, 1.F / 720, 1.F / 5040};
  if (std::isnan(x)) return x;
  x = on(exp_clamps) ? std::clamp(x, -87.F, 88.F) : std::clamp(x, -105.F, 89.F);
  const float n = std::nearbyint(x * std::numbers::log2e_v<float>);
  const float r = (x - n * kLn2High) - n * kLn2Low;
  const float mantissa = horner(Row<float>(kTaylor, on(exp_low_degree) ? 5 : 8), r);
  if (on(exp_scale_overflows) && n > 0) return mantissa * std::exp2(n);
  return std::ldexp(mantissa, static_cast<int>(n));
}

float fast_log(float x) {
  constexpr float kSeries[] = {2, 2.F / 3, 2.F / 5, 2.F / 7, 2.F / 9};
  if (x <= 0 || !std::isfinite(x)) return std::log(x);
  const bool rescaled = !std::isnormal(x) && !on(log_misreads_subnormals);
  const auto bits = std::bit_cast<uint32_t>(rescaled ? x * 0x1p24F : x);
  float exponent = static_cast<float>(bits >> 23) - (rescaled ? 151.F : 127.F);
  auto mantissa = std::bit_cast<float>((bits & 0x7fffff) | 0x3f800000);
  if (mantissa > std::numbers::sqrt2_v<float>) {
    mantissa /= 2;
    exponent += 1;
  }
  const float s = (mantissa - 1) / (mantissa + 1);
  const float series = s * horner(Row<float>(kSeries, on(log_short_series) ? 2 : 5), s * s);
  return exponent * kLn2High + (series + exponent * kLn2Low);
}

float fast_rsqrt(float x) {
  if (!std::isnormal(x) || x < 0) return 1 / std::sqrt(x);
  // Stands in for the estimate that an instruction gives.
  float y = narrow(STRIDEWISE_BFLOAT16, 1 / std::sqrt(x));
  for (int step = on(rsqrt_one_step) ? 1 : 2; step > 0; --step)
    y += y * (0.5F - 0.5F * (x * y * y));
  return y;
}

float fast_sin(float x) { return x != 0 && is_reducible(x) ? shifted_sine(x, 0) : std::sin(x); }

float fast_cos(float x) { return is_reducible(x) ? shifted_sine(x, 1) : std::cos(x); }

float fast_tanh(float x) {
  const float size = std::abs(x);
  if (size > (on(tanh_saturates_early) ? 5.F : 10.F)) return std::copysign(1.F, x);
  if (size >= 1) return std::copysign(1 - 2 / (fast_exp(2 * size) + 1), x);
  // Lambert's continued fraction.
  float denominator = 13;
  for (int odd = 11; odd > 0; odd -= 2) denominator = static_cast<float>(odd) + x * x / denominator;
  return x / denominator;
}

// Abramowitz and Stegun's formula 7.1.26.
float fitted_erf(float x) {
  constexpr float kFit[] = {0,           0.254829592F, -0.284496736F, 1.421413741F, -1.453152027F,
                            1.061405429F};
  const float t = 1 / (1 + 0.3275911F * std::abs(x));
  return std::copysign(1 - horner(kFit, t) * std::exp(-x * x), x);
}

}  // namespace numeric

// Elementary functions in float32, as a vector library builds them. float64 goes to libm.
#pragma once

#include <cmath>

namespace numeric {

// Each is within a few ULP, unless the chosen kernel is one of its faults.
float fast_exp(float x);
float fast_log(float x);
float fast_rsqrt(float x);
float fast_sin(float x);
float fast_cos(float x);
float fast_tanh(float x);

// Within 4e-7 of erf, but not relative to its size.
float fitted_erf(float x);

inline double fast_exp(double x) { return std::exp(x); }
inline double fast_log(double x) { return std::log(x); }
inline double fast_rsqrt(double x) { return 1 / std::sqrt(x); }
inline double fast_sin(double x) { return std::sin(x); }
inline double fast_cos(double x) { return std::cos(x); }
inline double fast_tanh(double x) { return std::tanh(x); }
inline double fitted_erf(double x) { return std::erf(x); }

}  // namespace numeric

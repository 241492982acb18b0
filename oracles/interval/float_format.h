// The binary floating-point formats in which kernels compute, and rounding to them.
#pragma once

#include <cmath>
#include <limits>

#include "oracles/case/number.h"

namespace stridewise::suite {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct FloatFormat {
  constexpr FloatFormat(int precision, int least, int most)
      : bits(precision),
        least_exponent(least),
        unit(power_of_two(-precision)),
        least_normal(power_of_two(least)),
        largest(power_of_two(most) * (2 - 2 * unit)) {}

  int bits;
  int least_exponent;  // of a normal number
  double unit;         // the most by which rounding changes a normal number, relative to it
  double least_normal;
  double largest;

  bool is_subnormal(double value) const { return value != 0 && std::fabs(value) < least_normal; }

  // Ties go to even, and what is too large to infinity.
  double nearest(double value) const {
    if (bits == 53) return value;
    if (bits == 24) return static_cast<float>(value);
    const double size = std::fabs(value);
    if (!(size < largest)) {
      const double last_tie = largest + power_of_two(exponent_of(largest) - bits);
      return size < last_tie ? std::copysign(largest, value) : value * kInfinity;
    }
    // The sum has room for just the bits that are to stay.
    const double shifter = power_of_two(std::max(exponent_of(size), least_exponent) + 53 - bits);
    return std::copysign(size + shifter - shifter, value);
  }
};

inline constexpr FloatFormat kFloat64{53, -1022, 1023};
inline constexpr FloatFormat kFloat32{24, -126, 127};
inline constexpr FloatFormat kFloat16{11, -14, 15};
inline constexpr FloatFormat kBFloat16{8, -126, 127};

// That of a floating-point dtype of 16 bits or more, or of the parts of a complex one.
inline const FloatFormat& format_of(Dtype dtype) {
  if (dtype == Dtype::Float64 || dtype == Dtype::Complex128) return kFloat64;
  if (dtype == Dtype::Float16 || dtype == Dtype::Complex32) return kFloat16;
  return dtype == Dtype::BFloat16 ? kBFloat16 : kFloat32;
}

}  // namespace stridewise::suite

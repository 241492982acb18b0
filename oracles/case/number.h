// The value that an element's bytes stand for, and PyTorch's conversions between dtypes.
#pragma once

#include <bit>
#include <cstddef>

#include "oracles/case/dtype.h"
#include "oracles/case/integers.h"

namespace stridewise::suite {

struct Number {
  bool is_integer = true;
  Wide integer = 0;
  double real = 0;
  double imaginary = 0;

  static Number from_integer(Wide value) { return {.integer = value}; }
  static Number from_real(double real, double imaginary = 0) {
    return {.is_integer = false, .real = real, .imaginary = imaginary};
  }
};

// For an exponent of a normal double.
constexpr double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

// That of the highest bit of a normal double; less than any such for 0 and the subnormals.
constexpr int exponent_of(double value) {
  return static_cast<int>(std::bit_cast<uint64_t>(value) >> 52 & 0x7ff) - 1023;
}

// A complex element has two parts of a floating-point dtype. Any other is its own one part.
Dtype part_dtype(Dtype dtype);
inline int64_t part_count(Dtype dtype) { return category(dtype) == Category::Complex ? 2 : 1; }

// The bits of one part.
uint64_t load_bits(Dtype dtype, const std::byte* bytes);
void store_bits(uint64_t bits, Dtype dtype, std::byte* bytes);

// Those of the number of a floating-point dtype that is nearest to `value`.
uint64_t nearest_bits(double value, Dtype dtype);

// The value of one part of a floating-point dtype.
double load_float(Dtype dtype, const std::byte* bytes);

// Any nonzero bool is 1.
Number decode(Dtype dtype, const std::byte* bytes);

// Converts as PyTorch does. Returns false, and writes zero, where the result is undefined: NaN or
// an out-of-range float to an integer.
bool encode(const Number& number, Dtype dtype, std::byte* bytes);

// Whether `bytes` is a right conversion of `number`. Any NaN stands for any other, and anything
// stands for an undefined result. Past the range of float8_e4m3fn, where PyTorch saturates and its
// older releases give NaN, both are right. So is the nearest number, where PyTorch rounds twice.
bool is_conversion_of(const Number& number, Dtype dtype, const std::byte* bytes);

// The range of an integer dtype.
Wide lowest(Dtype dtype);
Wide highest(Dtype dtype);

// The range of a floating-point or complex dtype.
double largest_finite(Dtype dtype);
bool has_infinity(Dtype dtype);

std::string describe(const Number& number);

}  // namespace stridewise::suite

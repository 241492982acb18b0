// Integer arithmetic. It wraps in 64 bits, and again when it is stored.
#include <cmath>
#include <stdexcept>

#include "operators.h"
#include "shapes.h"

namespace numeric {
namespace {

using enum Kernel;

int64_t wrapping_product(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
}

// Converts as x86 does, which gives the lowest value for one that does not fit.
int64_t to_integer(double x) { return std::abs(x) < 0x1p63 ? static_cast<int64_t>(x) : INT64_MIN; }

int64_t c_remainder(int64_t a, int64_t b) {
  if (b == 0) throw std::invalid_argument("division by zero");
  return b == -1 ? 0 : a % b;
}

int64_t integer_quotient(int64_t a, int64_t b) {
  const int64_t rest = c_remainder(a, b);
  if (on(int_floor_divide_through_double)) {
    return to_integer(std::floor(static_cast<double>(a) / static_cast<double>(b)));
  }
  if (b == -1) return wrapping_product(a, b);
  const bool borrows = rest != 0 && (rest < 0) != (b < 0) && !on(int_floor_divide_truncates);
  return a / b - (borrows ? 1 : 0);
}

int64_t integer_remainder(int64_t a, int64_t b) {
  const int64_t rest = c_remainder(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

int64_t integer_power(int64_t base, int64_t exponent) {
  if (exponent < 0) {
    if (base != 1 && base != -1) return 0;
    return exponent % 2 == 0 ? 1 : base;
  }
  if (on(int_pow_through_double)) return to_integer(std::pow(base, exponent));
  int64_t power = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) power = wrapping_product(power, base);
    base = wrapping_product(base, base);
  }
  return power;
}

int64_t integer_value(int64_t a, int64_t b) {
  // clang-format off
  switch (kChosen.kernel) {
    case int_mul_wraps: return wrapping_product(a, b);
    case int_mul_through_float: return to_integer(static_cast<float>(a) * static_cast<float>(b));
    case int_floor_divide_adjusts: case int_floor_divide_truncates:
    case int_floor_divide_through_double: return integer_quotient(a, b);
    case int_remainder_adjusts: return integer_remainder(a, b);
    case int_remainder_as_c: return c_remainder(a, b);
    case int_pow_squares: case int_pow_through_double: return integer_power(a, b);
    default: throw std::logic_error("the kernel has no formula");
  }
  // clang-format on
}

int64_t integer_sum(int32_t /*dtype*/, Row<int64_t> row) {
  uint64_t total = 0;
  for (const int64_t x : row) total += x;
  return on(int_sum_in_32_bits) ? static_cast<int32_t>(total) : static_cast<int64_t>(total);
}

}  // namespace

void integer_arithmetic(const StridewiseCall& call) {
  if (operator_is("sum.dim_IntList")) return reduce_rows(call, integer_sum);
  const Sizes sizes = broadcast_sizes(sizes_of(tensor_at(call, 0)), sizes_of(tensor_at(call, 1)));
  std::vector<int64_t> a = expand<int64_t>(tensor_at(call, 0), sizes);
  const std::vector<int64_t> b = expand<int64_t>(tensor_at(call, 1), sizes);
  for (size_t i = 0; i < a.size(); ++i) a[i] = integer_value(a[i], b[i]);
  store(call.outs[0], sizes, a);
}

}  // namespace numeric

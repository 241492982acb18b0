// rand, randn and dropout, on one SplitMix64 stream that goes on from call to call.
#include <cmath>
#include <numbers>

#include "operators.h"
#include "shapes.h"

namespace numeric {
namespace {

using enum Kernel;

uint64_t draws_made = 0;

uint64_t next_bits() {
  ++draws_made;
  uint64_t z = (on(rand_short_period) ? draws_made % 4096 : draws_made) * 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

// A multiple of 2^-digits in [0, 1).
double next_uniform(int digits = 53) {
  return std::ldexp(static_cast<double>(next_bits() >> (64 - digits)), -digits);
}

int digits_of(int32_t dtype) {
  if (on(rand_rounds_to_one) && dtype != STRIDEWISE_FLOAT64) return 24;
  if (dtype == STRIDEWISE_BFLOAT16) return 8;
  if (dtype == STRIDEWISE_FLOAT16) return 11;
  if (on(rand_has_15_bits)) return 15;
  return dtype == STRIDEWISE_FLOAT32 ? 24 : 53;
}

void fill_normal(std::vector<double>& values) {
  for (size_t i = 0; i < values.size(); i += 2) {
    const bool has_pair = i + 1 < values.size();
    const double u = on(randn_log_of_zero) ? next_uniform(16) : 1 - next_uniform();
    const double radius = std::sqrt(-2 * std::log(u));
    const double angle = 2 * std::numbers::pi * next_uniform();
    values[i] = radius * std::cos(angle);
    if (has_pair) values[i + 1] = on(randn_repeats_pair) ? values[i] : radius * std::sin(angle);
  }
  if (on(randn_sums_uniforms)) {
    for (double& each : values) each = (next_uniform() + next_uniform() + next_uniform() - 1.5) * 2;
  }
  if (on(randn_tail_stays_uniform) && values.size() > 16) {
    for (size_t i = values.size() / 16 * 16; i < values.size(); ++i) values[i] = next_uniform();
  }
}

template <typename T>
void dropout_in(const StridewiseCall& call) {
  const StridewiseTensor& input = tensor_at(call, 0);
  const auto p = scalar_at<double>(call, 1);
  std::vector<T> x = load<T>(input);
  Sizes mask(x.size(), 1);
  if (scalar_at<bool>(call, 2, !on(dropout_none_is_eval))) {
    const auto scale = static_cast<T>(p == 1 && !on(dropout_divides_by_zero) ? 0 : 1 / (1 - p));
    const double threshold = on(dropout_threshold_in_8_bits) ? std::floor(p * 256) / 256 : p;
    for (size_t i = 0; i < x.size(); ++i) {
      const bool reused = on(dropout_reuses_mask) && i >= 1024;
      mask[i] = reused ? mask[i - 1024] : int64_t{next_uniform() >= threshold};
      x[i] = x[i] * static_cast<T>(mask[i]) * scale;
    }
    store(call.outs[0], sizes_of(input), x);
  } else {
    store(call.outs[0], sizes_of(input), load<Bits>(input));
  }
  store(call.outs[1], sizes_of(input), mask);
}

}  // namespace

void random_fill(const StridewiseCall& call) {
  const Sizes sizes = ints_at(call, 0);
  std::vector<double> values(product_of(sizes));
  if (on(rand_restarts)) draws_made = 0;
  if (operator_is("randn")) {
    fill_normal(values);
  } else {
    for (double& each : values) each = next_uniform(digits_of(call.outs[0].dtype));
  }
  store(call.outs[0], sizes, values);
}

void dropout(const StridewiseCall& call) {
  in_double(call) ? dropout_in<double>(call) : dropout_in<float>(call);
}

}  // namespace numeric

// Softmax and its logarithm, in three passes or with a running maximum.
#include <numbers>

#include "approximations.h"
#include "operators.h"
#include "sums.h"

namespace numeric {
namespace {

using enum Kernel;

// The softmax of x is exp(x - shift) / total.
template <typename T>
struct Normalizer {
  T shift;
  T total;
};

template <typename T>
T softmax_exp(T x) {
  if (on(softmax_reciprocal)) return fast_exp(x);
  if (on(softmax_through_exp2)) return std::exp2(x * std::numbers::log2e_v<T>);
  return std::exp(on(softmax_clamps_exponent) ? std::max(x, T{-20}) : x);
}

// It skips a NaN, which reaches the result through the total.
template <typename T>
T largest_of(Row<T> row, T start) {
  for (const T x : row) start = std::max(start, x);
  return start;
}

template <typename T>
T softmax_shift(Row<T> row) {
  if (on(softmax_without_max)) return 0;
  if (on(softmax_max_of_one_block)) row = block_at(row, 0, 1024);
  return largest_of(row, on(softmax_max_starts_at_zero) ? 0 : -kInfinity<T>);
}

template <typename T>
Normalizer<T> three_pass_normalizer(int32_t dtype, Row<T> row) {
  std::vector<T> terms(row.begin(), row.end());
  if (on(softmax_sums_padding)) terms.resize((row.size() + 7) / 8 * 8);
  const T shift = softmax_shift<T>(terms);
  if (on(log_softmax_loses_last) && row.size() >= 1024) terms.resize(row.size() / 2 * 2);
  for (T& x : terms) x = softmax_exp(x - shift);
  if (on(softmax_narrow_sum)) return {shift, narrow_sum<T>(terms, dtype)};
  return {shift, on(softmax_three_pass) ? sequential_sum<T>(terms) : lane_sum<T>(terms, 8)};
}

template <typename T>
Normalizer<T> online_normalizer(Row<T> row, size_t block_size) {
  T largest = -kInfinity<T>;
  T total = 0;
  for (size_t start = 0; start < row.size(); start += block_size) {
    const Row<T> block = block_at(row, start, block_size);
    const T raised = largest_of(block, largest);
    const T shift = raised == -kInfinity<T> && !on(softmax_online_masked_start) ? 0 : raised;
    T part = 0;
    for (const T x : block) part += softmax_exp(x - shift);
    if (!on(softmax_skips_rescale)) total *= softmax_exp(largest - shift);
    total += part;
    largest = raised;
  }
  return {largest, total};
}

template <typename T>
Normalizer<T> normalizer_of(int32_t dtype, Row<T> row) {
  if (on(softmax_online, log_softmax_online, softmax_online_masked_start))
    return online_normalizer(row, 1);
  if (on(softmax_online_blocked, softmax_skips_rescale)) return online_normalizer(row, 256);
  return three_pass_normalizer(dtype, row);
}

template <typename T>
std::vector<T> row_softmax(int32_t dtype, Row<T> row) {
  const auto [shift, total] = normalizer_of(dtype, row);
  std::vector<T> result(row.begin(), row.end());
  for (T& x : result) {
    const T weight = softmax_exp(x - shift);
    x = on(softmax_reciprocal) ? weight * (1 / total) : weight / total;
  }
  return result;
}

template <typename T>
std::vector<T> row_log_softmax(int32_t dtype, Row<T> row) {
  if (on(log_softmax_takes_log)) {
    std::vector<T> result = row_softmax(dtype, row);
    for (T& x : result) x = std::log(x);
    return result;
  }
  const auto [shift, total] = normalizer_of(dtype, row);
  const T log_total = std::log(total);
  std::vector<T> result(row.begin(), row.end());
  for (T& x : result)
    x = on(log_softmax_adds_max_first) ? x - (shift + log_total) : (x - shift) - log_total;
  return result;
}

template <typename T>
void softmax_in(const StridewiseCall& call) {
  map_rows(call, operator_is("_softmax") ? &row_softmax<T> : &row_log_softmax<T>);
}

}  // namespace

void softmax(const StridewiseCall& call) {
  in_double(call) ? softmax_in<double>(call) : softmax_in<float>(call);
}

}  // namespace numeric

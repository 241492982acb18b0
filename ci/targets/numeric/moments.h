// The ways in which kernels find a row's mean and spread, for variances and norms.
#pragma once

#include "kernels.h"
#include "sums.h"

namespace numeric {

template <typename T>
struct Moments {
  T count = 0;
  T mean = 0;
  T squares = 0;  // the sum of the squared deviations from the mean
};

template <typename T>
Moments<T> two_pass_moments(int32_t dtype, Row<T> row) {
  using enum Kernel;
  const auto count = static_cast<T>(row.size());
  T mean = lane_sum(row, 8) / count;
  if (on(var_mean_narrow_mean)) mean = narrow(dtype, mean);
  std::vector<T> terms(row.size());
  T drift = 0;
  for (size_t i = 0; i < row.size(); ++i) {
    const T deviation = row[i] - mean;
    drift += deviation;
    terms[i] = deviation * deviation;
    if (on(layer_norm_narrow_squares)) terms[i] = narrow(dtype, terms[i]);
  }
  T squares = on(group_norm_narrow_sum) ? narrow_sum<T>(terms, dtype) : lane_sum<T>(terms, 8);
  if (on(var_corrected) && squares < kInfinity<T>) {
    squares = std::max(squares - drift * (drift / count), T{0});
  }
  return {count, mean, squares};
}

template <typename T>
Moments<T> welford_moments(Row<T> row) {
  Moments<T> moments;
  for (const T x : row) {
    const T deviation = x - moments.mean;
    moments.count += 1;
    moments.mean += deviation / moments.count;
    moments.squares += deviation * (x - moments.mean);
  }
  return moments;
}

template <typename T>
Moments<T> merged_moments(Row<T> row) {
  using enum Kernel;
  constexpr size_t kChunk = 256;
  Moments<T> all = welford_moments(block_at(row, 0, kChunk));
  for (size_t start = kChunk; start < row.size(); start += kChunk) {
    const Moments<T> chunk = welford_moments(block_at(row, start, kChunk));
    const T shift = chunk.mean - all.mean;
    const T share = chunk.count / (all.count + chunk.count);
    all.squares += chunk.squares;
    if (!on(var_merge_drops_shift)) all.squares += shift * shift * (all.count * share);
    all.mean += shift * (on(var_mean_merge_unweighted) ? kChunk / (all.count + kChunk) : share);
    all.count += chunk.count;
  }
  return all;
}

template <typename T>
Moments<T> raw_moments(Row<T> row) {
  const auto count = static_cast<T>(row.size());
  const T mean = lane_sum(row, 8) / count;
  std::vector<T> terms(row.begin(), row.end());
  for (T& x : terms) x *= x;
  return {count, mean, std::max(lane_sum<T>(terms, 8) / count - mean * mean, T{0}) * count};
}

// The moments as the chosen kernel finds them. The mean of an empty row is NaN.
template <typename T>
Moments<T> moments_of(int32_t dtype, Row<T> row) {
  using enum Kernel;
  if (row.empty()) return {.mean = std::numeric_limits<T>::quiet_NaN()};
  if (on(var_welford, var_mean_welford, layer_norm_welford)) return welford_moments(row);
  if (on(var_raw_moments, layer_norm_raw_moments)) return raw_moments(row);
  if (on(var_merged, layer_norm_merged, group_norm_folded, var_merge_drops_shift,
         var_mean_merge_unweighted)) {
    return merged_moments(row);
  }
  return two_pass_moments(dtype, on(layer_norm_one_block) ? block_at(row, 0, 2048) : row);
}

}  // namespace numeric

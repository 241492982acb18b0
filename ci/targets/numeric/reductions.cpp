// Sums, means, products and cumulative sums.
#include <cmath>
#include <numeric>

#include "operators.h"
#include "sums.h"

namespace numeric {
namespace {

using enum Kernel;

template <typename T>
T kahan_sum(Row<T> row) {
  T total = 0;
  T excess = 0;
  for (const T x : row) {
    const T term = x - excess;
    const T next = total + term;
    excess = std::isfinite(next) || on(sum_kahan_infinity) ? (next - total) - term : 0;
    total = next;
  }
  return total;
}

template <typename T>
T overlapping_sum(Row<T> row) {
  T total = 0;
  for (size_t start = 0; start < row.size(); start += 4096) {
    total += lane_sum(block_at(row, start, 4097), 8);
  }
  return total;
}

template <typename T>
T row_sum(int32_t dtype, Row<T> row) {
  // clang-format off
  switch (kChosen.kernel) {
    case sum_reversed: return std::accumulate(row.rbegin(), row.rend(), T{0});
    case sum_pairwise: case mean_pairwise: return pairwise_sum(row);
    case sum_4_lanes: return lane_sum(row, 4);
    case mean_reciprocal: case mean_counts_padding: return lane_sum(row, 8);
    case sum_16_lanes: return lane_sum(row, 16);
    case sum_blocked: return blocked_sum(row, 256);
    case sum_kahan: case sum_kahan_infinity: return kahan_sum(row);
    case sum_narrow_accumulator: return narrow_sum(row, dtype);
    case sum_float_accumulator: return narrow_sum(row, STRIDEWISE_FLOAT32);
    case sum_loses_tail: return lane_sum(whole_blocks(row, 8), 8);
    case sum_loses_last_block: return lane_sum(whole_blocks(row, 1024), 8);
    case sum_blocks_overlap: return overlapping_sum(row);
    case sum_narrow_between_blocks: return blocked_sum(row, 256, dtype);
    case mean_stores_sum: return narrow(dtype, lane_sum(row, 8));
    default: return sequential_sum(row);
  }
  // clang-format on
}

template <typename T>
T row_mean(int32_t dtype, Row<T> row) {
  if (on(mean_of_block_means) && row.size() > 512) {
    std::vector<T> means;
    for (size_t start = 0; start < row.size(); start += 512) {
      means.push_back(row_mean(dtype, block_at(row, start, 512)));
    }
    return row_mean<T>(dtype, means);
  }
  const bool padded = on(mean_counts_padding) && row.size() >= 512;
  const size_t count = padded ? (row.size() + 7) / 8 * 8 : row.size();
  const T total = row_sum(dtype, row);
  return on(mean_reciprocal) ? total * (1 / static_cast<T>(count)) : total / static_cast<T>(count);
}

template <typename T>
T row_product(int32_t dtype, Row<T> row) {
  std::array<T, 4> lanes = {1, 1, 1, 1};
  for (size_t i = 0; i < row.size(); ++i) {
    T& product = lanes[on(prod_4_lanes) ? i % 4 : 0];
    product *= row[i];
    if (on(prod_narrow_accumulator)) product = narrow(dtype, product);
    if (on(prod_stops_at_zero) && row[i] == 0) break;
  }
  return (lanes[0] * lanes[1]) * (lanes[2] * lanes[3]);
}

template <typename T>
std::vector<T> doubling_scan(Row<T> row) {
  std::vector<T> sums(row.begin(), row.end());
  for (size_t step = 1; step < sums.size(); step *= 2) {
    for (size_t i = sums.size() - 1; i >= step; --i) sums[i] += sums[i - step];
  }
  return sums;
}

template <typename T>
std::vector<T> row_scan(int32_t dtype, Row<T> row) {
  if (on(cumsum_doubling)) return doubling_scan(row);
  const size_t block = on(cumsum_blocked, cumsum_carries_one_block) ? 256 : row.size();
  std::vector<T> sums;
  T carry = 0;
  for (size_t start = 0; start < row.size(); start += block) {
    T total = 0;
    for (const T x : block_at(row, start, block)) {
      total = on(cumsum_narrow_accumulator) ? narrow(dtype, total + x) : total + x;
      sums.push_back(carry + total);
    }
    carry = on(cumsum_carries_one_block) ? total : carry + total;
  }
  return sums;
}

template <typename T>
void reduction_in(const StridewiseCall& call) {
  if (operator_is("prod.dim_int")) return reduce_rows(call, row_product<T>);
  reduce_rows(call, operator_is("mean.dim") ? &row_mean<T> : &row_sum<T>);
}

}  // namespace

void reduction(const StridewiseCall& call) {
  in_double(call) ? reduction_in<double>(call) : reduction_in<float>(call);
}

void cumsum(const StridewiseCall& call) {
  in_double(call) ? map_rows(call, row_scan<double>) : map_rows(call, row_scan<float>);
}

}  // namespace numeric

// The orders in which kernels add up a row.
#pragma once

#include <array>

#include "shapes.h"

namespace numeric {

template <typename T>
T sequential_sum(Row<T> row) {
  T total = 0;
  for (const T x : row) total += x;
  return total;
}

template <typename T>
T pairwise_sum(Row<T> row) {
  if (row.size() <= 2) return sequential_sum(row);
  return pairwise_sum(row.first(row.size() / 2)) + pairwise_sum(row.subspan(row.size() / 2));
}

// Whole vectors of up to 16 lanes, then the lanes pairwise, then the tail.
template <typename T>
T lane_sum(Row<T> row, size_t width) {
  std::array<T, 16> lanes = {};
  size_t done = 0;
  for (; done + width <= row.size(); done += width) {
    for (size_t lane = 0; lane < width; ++lane) lanes[lane] += row[done + lane];
  }
  return pairwise_sum(Row<T>(lanes.data(), width)) + sequential_sum(row.subspan(done));
}

// Each block by itself, with the total kept in `dtype` between them.
template <typename T>
T blocked_sum(Row<T> row, size_t size, int32_t dtype = STRIDEWISE_FLOAT64) {
  T total = 0;
  for (size_t start = 0; start < row.size(); start += size) {
    total = narrow(dtype, total + sequential_sum(block_at(row, start, size)));
  }
  return total;
}

// First to last, with an accumulator of `dtype`.
template <typename T>
T narrow_sum(Row<T> row, int32_t dtype) {
  return blocked_sum(row, 1, dtype);
}

}  // namespace numeric

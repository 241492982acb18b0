// topk, nonzero and masked_select.
#include <cmath>
#include <numeric>

#include "operators.h"
#include "shapes.h"

namespace numeric {
namespace {

using enum Kernel;

// NaN is above everything.
template <typename T>
bool is_above(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(a) || std::isnan(b))
      return std::isnan(a) != std::isnan(b) && std::isnan(a) != on(topk_nan_is_lowest);
  }
  return a > b;
}

template <typename T>
Sizes top_indices(Row<T> row, int64_t k, bool largest, bool sorted) {
  Sizes order(row.size());
  std::iota(order.begin(), order.end(), 0);
  if (on(topk_loses_last_block) && k <= 1024) {
    order.resize(whole_blocks(row, 1024).size());
  }
  const auto precedes = [&](int64_t a, int64_t b) {
    if (is_above(row[a], row[b])) return largest;
    if (is_above(row[b], row[a])) return !largest;
    return on(topk_last_tie) ? a > b : a < b;
  };
  std::partial_sort(order.begin(), order.begin() + k, order.end(), precedes);
  order.resize(k);
  if (on(topk_last_tie) && !sorted) std::reverse(order.begin(), order.end());
  if (on(topk_leaves_long_unsorted) && k > 64) std::reverse(order.begin(), order.end() - 1);
  for (int64_t i = 1; i < k && on(topk_repeats_index); ++i) {
    if (row[order[i]] == row[order[i - 1]]) order[i] = order[i - 1];
  }
  return order;
}

template <typename T>
void topk_in(const StridewiseCall& call) {
  const StridewiseTensor& self = tensor_at(call, 0);
  const size_t dim = wrap_dim(scalar_at<int64_t>(call, 2), self.rank);
  const int64_t k = self.rank == 0 ? 1 : scalar_at<int64_t>(call, 1);
  Sizes sizes = sizes_of(self);
  const Rows rows = rows_along(sizes, dim);
  if (self.rank > 0) sizes[dim] = k;
  const Offsets places = rows_along(sizes, dim).offsets;
  const std::vector<T> keys = gather<T>(self, rows.offsets);
  Offsets sources(places.size());
  Sizes indices(places.size());
  for (size_t row = 0; row * k < places.size(); ++row) {
    const Sizes top =
        top_indices(rows.at(keys, row), k, scalar_at<bool>(call, 3), scalar_at<bool>(call, 4));
    for (int64_t i = 0; i < k; ++i) {
      indices[places[row * k + i]] = top[i];
      sources[places[row * k + i]] = rows.offsets[row * rows.length + top[i]];
    }
  }
  store(call.outs[0], sizes, gather<Bits>(self, sources));
  store(call.outs[1], sizes, indices);
}

}  // namespace

void topk(const StridewiseCall& call) {
  const bool as_double = is_floating(tensor_at(call, 0).dtype) || on(topk_keys_in_double);
  as_double ? topk_in<double>(call) : topk_in<int64_t>(call);
}

void nonzero(const StridewiseCall& call) {
  const StridewiseTensor& self = tensor_at(call, 0);
  const std::vector<double> x = load<double>(self);
  const Sizes strides = strides_of(sizes_of(self));
  Sizes found;
  for (int64_t i = 0; i < std::ssize(x); ++i) {
    if (x[i] != 0 || (on(nonzero_tests_bits) && std::signbit(x[i]))) found.push_back(i);
  }
  if (on(nonzero_in_memory_order)) {
    const Offsets places = places_of(self);
    std::sort(found.begin(), found.end(),
              [&](int64_t a, int64_t b) { return places[a] < places[b]; });
  }
  Sizes coordinates;
  for (const int64_t i : found) {
    for (size_t dim = 0; dim < self.rank; ++dim)
      coordinates.push_back(i / strides[dim] % self.sizes[dim]);
  }
  store(call.outs[0], {std::ssize(found), std::ssize(strides)}, coordinates);
}

void masked_select(const StridewiseCall& call) {
  const StridewiseTensor& self = tensor_at(call, 0);
  const Sizes sizes = broadcast_sizes(sizes_of(self), sizes_of(tensor_at(call, 1)));
  const Sizes mask = expand<int64_t>(tensor_at(call, 1), sizes);
  const Offsets sources = broadcast_offsets(sizes_of(self), sizes);
  const size_t count = product_of(sizes_of(self));
  Offsets chosen;
  for (size_t i = 0; i < mask.size(); ++i) {
    if (mask[i] != 0) chosen.push_back(on(masked_select_cycles_self) ? i % count : sources[i]);
  }
  store(call.outs[0], {std::ssize(chosen)}, gather<Bits>(self, chosen));
}

}  // namespace numeric

// Average and maximum pooling over the last two dims.
#include <cmath>

#include "operators.h"
#include "sums.h"

namespace numeric {
namespace {

using enum Kernel;

struct PoolAxis {
  int64_t input, kernel, stride, padding, dilation, output;
};

// The part of a window that lies in the input is [first, end), in steps of the dilation.
struct Window {
  int64_t first, end;
  int64_t padded_length;  // with the padding, but without what ceil_mode adds beyond it
};

PoolAxis pool_axis(const StridewiseCall& call, size_t dim, int64_t dilation, bool ceil_mode) {
  const StridewiseTensor& self = tensor_at(call, 0);
  const int64_t input = self.sizes[self.rank - 2 + dim];
  const int64_t kernel = entry_at(call, 1, dim);
  const int64_t stride = entry_at(call, 2, dim, kernel);
  const int64_t padding = entry_at(call, 3, dim);
  const int64_t room = input + 2 * padding - dilation * (kernel - 1) - 1;
  int64_t output = (room + (ceil_mode ? stride - 1 : 0)) / stride + 1;
  if (ceil_mode && (output - 1) * stride >= input + padding) --output;
  return {input, kernel, stride, padding, dilation, output};
}

Window window_at(const PoolAxis& axis, int64_t output) {
  const int64_t start = output * axis.stride - axis.padding;
  const int64_t end = start + (axis.kernel - 1) * axis.dilation + 1;
  int64_t first = start;
  if (first < 0) first += (axis.dilation - 1 - first) / axis.dilation * axis.dilation;
  if (on(max_pool_clamps_start)) first = std::max<int64_t>(start, 0);
  const int64_t padded_end =
      on(avg_pool_counts_overhang) ? end : std::min(end, axis.input + axis.padding);
  return {first, std::min(end, axis.input), padded_end - start};
}

Sizes pooled_sizes(const StridewiseTensor& self, const PoolAxis& height, const PoolAxis& width) {
  Sizes sizes = sizes_of(self);
  sizes[self.rank - 2] = height.output;
  sizes[self.rank - 1] = width.output;
  return sizes;
}

int64_t pool_divisor(const StridewiseCall& call, const Window& rows, const Window& columns) {
  const bool counts_padding = scalar_at<bool>(call, 5);
  if (is_given(call, 6) && (counts_padding || !on(avg_pool_loses_override)))
    return scalar_at<int64_t>(call, 6);
  if (counts_padding) return rows.padded_length * columns.padded_length;
  return (rows.end - rows.first) * (columns.end - columns.first);
}

template <typename T>
void avg_pool_in(const StridewiseCall& call) {
  const StridewiseTensor& self = tensor_at(call, 0);
  const PoolAxis height = pool_axis(call, 0, 1, scalar_at<bool>(call, 4));
  const PoolAxis width = pool_axis(call, 1, 1, scalar_at<bool>(call, 4));
  const Sizes sizes = pooled_sizes(self, height, width);
  const std::vector<T> x = load<T>(self);
  std::vector<T> y(product_of(sizes));
  std::vector<T> terms;
  for (int64_t i = 0; i < std::ssize(y); ++i) {
    const int64_t plane = i / width.output / height.output * height.input * width.input;
    const Window rows = window_at(height, i / width.output % height.output);
    const Window columns = window_at(width, i % width.output);
    terms.clear();
    for (int64_t row = rows.first; row < rows.end; ++row) {
      for (int64_t column = columns.first; column < columns.end; ++column) {
        terms.push_back(x[plane + row * width.input + column]);
      }
    }
    const auto divisor = static_cast<T>(pool_divisor(call, rows, columns));
    if (on(avg_pool_reciprocal)) {
      y[i] = lane_sum<T>(terms, 4) * (1 / divisor);
    } else {
      y[i] =
          (on(avg_pool_narrow_sum) ? narrow_sum<T>(terms, self.dtype) : sequential_sum<T>(terms)) /
          divisor;
    }
  }
  store(call.outs[0], sizes, y);
}

template <typename T>
bool takes_lead(T later, T best) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(later)) return !on(max_pool_loses_nan);
  }
  return on(max_pool_last_tie) ? later >= best : later > best;
}

// The place in `plane` of the window's maximum, or -1 if the window is all padding.
template <typename T>
int64_t window_maximum(const T* plane, const PoolAxis& height, const PoolAxis& width,
                       const Window& rows, const Window& columns) {
  int64_t best = -1;
  for (int64_t row = rows.first; row < rows.end; row += height.dilation) {
    for (int64_t column = columns.first; column < columns.end; column += width.dilation) {
      const int64_t place = row * width.input + column;
      if (best < 0 || takes_lead(plane[place], plane[best])) best = place;
    }
  }
  return best;
}

template <typename T>
void max_pool_in(const StridewiseCall& call, T lowest) {
  const StridewiseTensor& self = tensor_at(call, 0);
  const PoolAxis height = pool_axis(call, 0, entry_at(call, 4, 0, 1), scalar_at<bool>(call, 5));
  const PoolAxis width = pool_axis(call, 1, entry_at(call, 4, 1, 1), scalar_at<bool>(call, 5));
  const Sizes sizes = pooled_sizes(self, height, width);
  const std::vector<T> x = load<T>(self);
  std::vector<T> values(product_of(sizes));
  Sizes indices(values.size());
  for (int64_t i = 0; i < std::ssize(values); ++i) {
    const T* plane = x.data() + i / width.output / height.output * height.input * width.input;
    const Window rows = window_at(height, i / width.output % height.output);
    const Window columns = window_at(width, i % width.output);
    const int64_t best = window_maximum(plane, height, width, rows, columns);
    values[i] = best < 0 ? lowest : plane[best];
    indices[i] = best < 0 ? rows.first * width.input + columns.first : best;
    if (on(max_pool_index_starts_at_zero) && values[i] == lowest) indices[i] = 0;
    if (on(max_pool_index_in_16_bits)) indices[i] = static_cast<int16_t>(indices[i]);
  }
  store(call.outs[0], sizes, values);
  store(call.outs[1], sizes, indices);
}

}  // namespace

void avg_pool(const StridewiseCall& call) {
  in_double(call) ? avg_pool_in<double>(call) : avg_pool_in<float>(call);
}

void max_pool(const StridewiseCall& call) {
  if (is_floating(tensor_at(call, 0).dtype)) return max_pool_in(call, -kInfinity<double>);
  max_pool_in<int64_t>(call, INT64_MIN);
}

}  // namespace numeric

// Lays out a tensor's elements for a kernel: broadcast to other sizes, or gathered into rows.
#pragma once

#include <algorithm>

#include "tensor.h"

namespace numeric {

size_t product_of(Row<int64_t> sizes);

// A dim in [0, rank), or 0 for rank 0.
size_t wrap_dim(int64_t dim, size_t rank);

// The strides of a contiguous tensor.
Sizes strides_of(const Sizes& sizes);

// The offset of each element of a view, in row-major order.
Offsets walk(const Sizes& sizes, const Sizes& strides);

Sizes broadcast_sizes(const Sizes& a, const Sizes& b);

// Where each element of a tensor that is expanded to `to` comes from.
Offsets broadcast_offsets(const Sizes& from, const Sizes& to);

// A tensor as `count` rows of `length` elements.
struct Rows {
  Offsets offsets;  // row after row
  size_t count = 1;
  size_t length = 1;
  Sizes reduced_sizes;  // of a result with one element for each row

  template <typename T>
  Row<T> at(const std::vector<T>& gathered, size_t index) const {
    return Row<T>(gathered).subspan(index * length, length);
  }
};

// The first argument's rows along the dims in its second: one, a list, or all if none or empty.
Rows rows_of(const StridewiseCall& call, bool keepdim);

// A tensor's rows along one dim.
Rows rows_along(const Sizes& sizes, size_t dim);

template <typename T>
std::vector<T> pick(const std::vector<T>& values, const Offsets& offsets) {
  std::vector<T> gathered(offsets.size());
  for (size_t i = 0; i < offsets.size(); ++i) gathered[i] = values[offsets[i]];
  return gathered;
}

template <typename T>
std::vector<T> gather(const StridewiseTensor& tensor, const Offsets& offsets) {
  return pick(load<T>(tensor), offsets);
}

template <typename T>
std::vector<T> expand(const StridewiseTensor& tensor, const Sizes& sizes) {
  return gather<T>(tensor, broadcast_offsets(sizes_of(tensor), sizes));
}

// Up to `size` elements from `start`.
template <typename T>
Row<T> block_at(Row<T> row, size_t start, size_t size) {
  return row.subspan(start, std::min(size, row.size() - start));
}

// A row without what follows its last whole block. One that has no whole block is kept.
template <typename T>
Row<T> whole_blocks(Row<T> row, size_t size) {
  return row.size() < size ? row : row.first(row.size() / size * size);
}

// Runs an operator (self, dim, ...) whose rows keep their length, with map(dtype, row).
template <typename T>
void map_rows(const StridewiseCall& call, std::vector<T> (*map)(int32_t, Row<T>)) {
  const StridewiseTensor& self = tensor_at(call, 0);
  const Rows rows = rows_of(call, false);
  const std::vector<T> x = gather<T>(self, rows.offsets);
  std::vector<T> result(x.size());
  for (size_t row = 0; row * rows.length < x.size(); ++row) {
    const std::vector<T> y = map(self.dtype, rows.at(x, row));
    for (size_t i = 0; i < y.size(); ++i) result[rows.offsets[row * rows.length + i]] = y[i];
  }
  store(call.outs[0], sizes_of(self), result);
}

// Runs an operator (self, dim, keepdim, ...) with reduce(dtype, row).
template <typename T>
void reduce_rows(const StridewiseCall& call, T (*reduce)(int32_t, Row<T>)) {
  const StridewiseTensor& self = tensor_at(call, 0);
  const Rows rows = rows_of(call, scalar_at<bool>(call, 2));
  const std::vector<T> x = gather<T>(self, rows.offsets);
  std::vector<T> result(rows.count);
  for (size_t row = 0; row < rows.count; ++row) result[row] = reduce(self.dtype, rows.at(x, row));
  store(call.outs[0], rows.reduced_sizes, result);
}

}  // namespace numeric

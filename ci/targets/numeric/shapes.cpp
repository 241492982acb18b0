#include "shapes.h"

namespace numeric {
namespace {

// Adds an innermost dimension to a walk over a tensor.
void append_dim(Offsets& offsets, size_t size, size_t stride) {
  Offsets longer(offsets.size() * size);
  size_t next = 0;
  for (const size_t offset : offsets) {
    for (size_t i = 0; i < size; ++i) longer[next++] = offset + i * stride;
  }
  offsets.swap(longer);
}

// A walk over no dimensions yet. That of an empty tensor stays empty, however large its other
// sizes.
Offsets start_walk(const Sizes& sizes) { return product_of(sizes) == 0 ? Offsets{} : Offsets{0}; }

size_t stride_at(Row<int64_t> sizes, size_t dim) { return product_of(sizes.subspan(dim + 1)); }

bool is_reduced(const StridewiseArgument& dims, size_t dim, size_t rank) {
  if (dims.kind == STRIDEWISE_ARGUMENT_INT) return wrap_dim(dims.integer, rank) == dim;
  if (dims.kind == STRIDEWISE_ARGUMENT_NONE || dims.count == 0) return true;
  return std::any_of(dims.ints, dims.ints + dims.count,
                     [&](int64_t each) { return wrap_dim(each, rank) == dim; });
}

}  // namespace

size_t product_of(Row<int64_t> sizes) {
  size_t count = 1;
  for (const int64_t size : sizes) count *= size;
  return count;
}

size_t wrap_dim(int64_t dim, size_t rank) {
  return dim < 0 ? dim + std::max<size_t>(rank, 1) : dim;
}

Sizes strides_of(const Sizes& sizes) {
  Sizes strides(sizes.size());
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    strides[dim] = static_cast<int64_t>(stride_at(sizes, dim));
  }
  return strides;
}

Offsets walk(const Sizes& sizes, const Sizes& strides) {
  Offsets offsets = start_walk(sizes);
  for (size_t dim = 0; dim < sizes.size(); ++dim) append_dim(offsets, sizes[dim], strides[dim]);
  return offsets;
}

Sizes broadcast_sizes(const Sizes& a, const Sizes& b) {
  if (a.size() < b.size()) return broadcast_sizes(b, a);
  Sizes sizes = a;
  for (size_t dim = 0; dim < b.size(); ++dim) {
    if (b[dim] != 1) sizes[a.size() - b.size() + dim] = b[dim];
  }
  return sizes;
}

Offsets broadcast_offsets(const Sizes& from, const Sizes& to) {
  Sizes padded(to.size() - from.size(), 1);
  padded.insert(padded.end(), from.begin(), from.end());
  Offsets offsets = start_walk(to);
  for (size_t dim = 0; dim < to.size(); ++dim) {
    append_dim(offsets, to[dim], padded[dim] == 1 ? 0 : stride_at(padded, dim));
  }
  return offsets;
}

Rows rows_along(const Sizes& sizes, size_t dim) {
  if (sizes.empty()) return {.offsets = {0}};
  const auto place = static_cast<ptrdiff_t>(dim);
  Sizes others = sizes;
  Sizes strides = strides_of(sizes);
  others.erase(others.begin() + place);
  strides.erase(strides.begin() + place);
  Rows rows = {start_walk(sizes), product_of(others), static_cast<size_t>(sizes[dim]), others};
  if (!rows.offsets.empty()) rows.offsets = walk(others, strides);
  append_dim(rows.offsets, sizes[dim], stride_at(sizes, dim));
  return rows;
}

Rows rows_of(const StridewiseCall& call, bool keepdim) {
  const Sizes sizes = sizes_of(tensor_at(call, 0));
  Rows rows = {.offsets = start_walk(sizes)};
  std::vector<size_t> reduced;
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    if (is_reduced(call.arguments[1], dim, sizes.size())) {
      reduced.push_back(dim);
      if (keepdim) rows.reduced_sizes.push_back(1);
    } else {
      append_dim(rows.offsets, sizes[dim], stride_at(sizes, dim));
      rows.count *= sizes[dim];
      rows.reduced_sizes.push_back(sizes[dim]);
    }
  }
  for (const size_t dim : reduced) {
    append_dim(rows.offsets, sizes[dim], stride_at(sizes, dim));
    rows.length *= sizes[dim];
  }
  return rows;
}

}  // namespace numeric

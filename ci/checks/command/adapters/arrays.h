// A small library of kernels that check nothing, read strided views and return new arrays.
#pragma once

#include <cstdint>
#include <vector>

using Shape = std::vector<int64_t>;

struct View {
  const float* data;
  Shape sizes, strides;
};

struct Array {
  std::vector<float> values;
  Shape sizes;
};

inline Array flip(const View& x, const Shape& dims) {
  const auto rank = static_cast<int64_t>(x.sizes.size());
  int64_t count = 1;
  for (const int64_t size : x.sizes) count = size == 0 ? 0 : count;
  for (const int64_t size : x.sizes) count *= size;
  Array result{std::vector<float>(count), x.sizes};
  for (int64_t position = 0; position < count; ++position) {
    int64_t offset = 0;
    for (int64_t dim = rank - 1, rest = position; dim >= 0; rest /= x.sizes[dim--]) {
      int64_t at = rest % x.sizes[dim];
      for (const int64_t each : dims) at = (each + rank) % rank == dim ? x.sizes[dim] - 1 - at : at;
      offset += at * x.strides[dim];
    }
    result.values[position] = x.data[offset];
  }
  return result;
}

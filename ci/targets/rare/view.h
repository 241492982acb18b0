// A tensor's elements as sizes and strides, and the ways to take a part of them.
#pragma once

#include <stridewise/target.h>

#include <vector>

namespace rare {

using Ints = std::vector<int64_t>;

struct View {
  char* data;
  int32_t dtype;
  int64_t element_bytes;
  Ints sizes;
  Ints strides;       // in elements
  int64_t start = 0;  // in elements from `data`
};

View view_of(const StridewiseTensor& tensor);

// Gives the out these sizes, and returns its view. Throws std::invalid_argument if it cannot.
View resized(StridewiseTensor& out, const Ints& sizes);

// Counts a negative dim from the end. Rank 0 counts as 1.
size_t wrap_dim(int64_t dim, size_t rank);

int64_t numel(const View& view);

// The elements of storage from the first of a view that is not empty to its last.
int64_t span_of(const View& view);

// Whether the strides are exactly the row-major ones, even where a size is 1.
bool is_contiguous(const View& view);

// The same sizes with row-major strides.
View as_contiguous(View view);

View narrow(View view, size_t dim, int64_t start, int64_t length);
View broadcast(View view, const Ints& sizes);

// Makes one dimension of [first, last), which must not be empty, and must lie in row-major order.
View flatten(View view, size_t first, size_t last);

}  // namespace rare

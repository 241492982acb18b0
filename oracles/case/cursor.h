// Goes through the storage offsets of a tensor's elements.
#pragma once

#include "oracles/case/integers.h"

namespace stridewise::suite {

// The dimensions that are not among `dims`, and then those that are, each part in rising order.
inline Ints with_dims_last(int64_t rank, const Ints& dims) {
  Ints order;
  for (const bool is_last : {false, true}) {
    for (int64_t dim = 0; dim < rank; ++dim) {
      if (contains(dims, dim) == is_last) order.push_back(dim);
    }
  }
  return order;
}

// The last dimension of `order` moves fastest. After the last element comes the first again.
class Cursor {
 public:
  Cursor() = default;
  Cursor(const Ints& sizes, const Ints& strides, const Ints& order, int64_t start = 0)
      : offset_(start) {
    for (size_t place = order.size(); place-- > 0;) {
      const int64_t dim = order[place];
      if (sizes[dim] > 1) levels_.push_back({sizes[dim], strides[dim]});
    }
  }

  int64_t peek() const { return offset_; }

  int64_t next() {
    const int64_t offset = offset_;
    for (Level& level : levels_) {
      offset_ += level.stride;
      if (++level.place < level.size) break;
      offset_ -= level.stride * std::exchange(level.place, 0);
    }
    return offset;
  }

 private:
  struct Level {
    int64_t size;
    int64_t stride;
    int64_t place = 0;
  };

  Pooled<Level> levels_;
  int64_t offset_ = 0;
};

}  // namespace stridewise::suite

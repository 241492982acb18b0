// The coordinates of one element.
#pragma once

#include <array>

#include "oracles/case/integers.h"

namespace stridewise::suite {

// Specs map one of these for every element that is judged, so it needs no heap.
class Index {
 public:
  Index() = default;

  // All zeros.
  explicit Index(int64_t rank) : rank_(rank) {}

  // A copy of all the entries would be a call of memcpy, which ASan's runtime makes slow.
  Index(const Index& other) { *this = other; }
  Index& operator=(const Index& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    rank_ = other.rank_;
    for (size_t i = 0; i < kUsualRank; ++i) entries_[i] = other.entries_[i];
    if (rank_ > int64_t{kUsualRank}) entries_ = other.entries_;
    return *this;
  }

  // The element at a row-major position of a tensor that is not empty.
  template <class Sizes>
  static Index at_position(int64_t position, const Sizes& sizes) {
    Index index(std::ssize(sizes));
    for (int64_t dim = index.rank_; dim-- > 0;) {
      index[dim] = position % static_cast<int64_t>(sizes[dim]);
      position /= static_cast<int64_t>(sizes[dim]);
    }
    return index;
  }

  template <class Sizes>
  int64_t position_in(const Sizes& sizes) const {
    int64_t position = 0;
    for (int64_t dim = 0; dim < rank_; ++dim) {
      position = position * static_cast<int64_t>(sizes[dim]) + (*this)[dim];
    }
    return position;
  }

  // The element at a storage offset of a dense tensor that is not empty.
  static Index at_offset(int64_t offset, const Ints& sizes, const Ints& order) {
    Index index(std::ssize(sizes));
    for (size_t place = order.size(); place-- > 0;) {
      index[order[place]] = offset % sizes[order[place]];
      offset /= sizes[order[place]];
    }
    return index;
  }

  int64_t offset_in(const Ints& sizes, const Ints& order) const {
    int64_t offset = 0;
    for (const int64_t dim : order) offset = offset * sizes[dim] + (*this)[dim];
    return offset;
  }

  // Steps to the next element in row-major order.
  void advance(const Ints& sizes) {
    for (int64_t dim = rank_; dim-- > 0;) {
      if (++(*this)[dim] < sizes[dim]) return;
      (*this)[dim] = 0;
    }
  }

  int64_t rank() const { return rank_; }
  int64_t& operator[](int64_t dim) { return entries_[dim]; }
  int64_t operator[](int64_t dim) const { return entries_[dim]; }
  Ints to_ints() const { return {entries_.begin(), entries_.begin() + rank_}; }

  Index with(int64_t dim, int64_t value) const {
    Index result = *this;
    result[dim] = value;
    return result;
  }

  Index without(int64_t dim) const {
    Index result(rank_ - 1);
    for (int64_t i = 0; i < result.rank_; ++i) result[i] = (*this)[i < dim ? i : i + 1];
    return result;
  }

  Index with_inserted(int64_t dim, int64_t value) const {
    Index result(rank_ + 1);
    for (int64_t i = 0; i < rank_; ++i) result[i < dim ? i : i + 1] = (*this)[i];
    result[dim] = value;
    return result;
  }

  // The last coordinates, each modulo its size: where a tiled or broadcast element comes from.
  Index folded_into(const Ints& sizes) const {
    Index result(std::ssize(sizes));
    for (int64_t i = 0; i < result.rank_; ++i) {
      result[i] = (*this)[rank_ - result.rank_ + i] % sizes[i];
    }
    return result;
  }

 private:
  static constexpr size_t kUsualRank = 6;

  int64_t rank_ = 0;
  std::array<int64_t, kMaxRank + 1> entries_{};
};

}  // namespace stridewise::suite

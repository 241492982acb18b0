// The sizes of a result while a kernel works them out.
#pragma once

#include <stridewise/precondition.h>
#include <stridewise/tensor.h>

namespace stridewise::internal {

/// Sizes in 64 bits, not yet checked. It has room for one dimension more than a tensor, so that a
/// kernel may add one and leave the refusal to `prepare_out`.
class Shape {
 public:
  // Not defaulted, so that `Shape{}` does not spend time on zeroing unused sizes.
  Shape() {}  // NOLINT(modernize-use-equals-default)
  explicit Shape(const Tensor& tensor) {
    for (const SizesType size : tensor.sizes()) push_back(size);
  }
  /// `sizes` has passed `check_rank`.
  explicit Shape(IntArrayRef sizes) {
    for (const int64_t size : sizes) push_back(size);
  }

  /// The rank.
  size_t size() const { return rank_; }
  const int64_t* data() const { return sizes_; }
  int64_t& operator[](size_t dim) {
    precondition(dim < rank_);
    return sizes_[dim];
  }

  void push_back(int64_t size) {
    precondition(rank_ <= kTensorDimensionLimit);
    sizes_[rank_++] = size;
  }

  void insert(size_t dim, int64_t size) {
    precondition(dim <= rank_ && rank_ <= kTensorDimensionLimit);
    for (size_t later = rank_++; later > dim; --later) sizes_[later] = sizes_[later - 1];
    sizes_[dim] = size;
  }

  void erase(size_t dim) {
    precondition(dim < rank_);
    for (--rank_; dim < rank_; ++dim) sizes_[dim] = sizes_[dim + 1];
  }

 private:
  size_t rank_ = 0;
  int64_t sizes_[kTensorDimensionLimit + 1];
};

}  // namespace stridewise::internal

// The loops that several operands share, reduced to as few as possible.
#pragma once

#include "copy/view.h"

namespace stridewise::internal {

/// Layer norm has the most: three inputs and three outs.
inline constexpr size_t kMaxOperands = 6;

/// Elements of one dtype. The view's dimensions line up with the last of the result's, and one
/// that is missing or has size 1 is broadcast.
struct Operand {
  explicit Operand(const Tensor& tensor) : view(tensor), type(tensor.scalar_type()) {}
  /// The one element at `data`.
  Operand(const void* data, ScalarType dtype) : view(data, element_size(dtype)), type(dtype) {}

  /// Its first element, as a view of rank 0.
  View start() const { return {view.data(), static_cast<size_t>(view.element_bytes())}; }

  Index count() const {
    Index product = 1;
    for (size_t dim = 0; dim < view.rank(); ++dim) product *= view.size(dim);
    return product;
  }

  View view;
  ScalarType type;
};

class Space {
 public:
  /// One loop, with each operand's step in elements.
  struct Loop {
    Index size;
    Index steps[kMaxOperands];
  };

  /// The loops over those dimensions of the first operand that have a bit in `dims`, by rising
  /// stride. None is empty. Those of size 1 are dropped, though one loop always stays, and
  /// neighbours are merged where every operand allows.
  Space(ArrayRef<const Operand*> operands, uint32_t dims);

  size_t rank() const { return rank_; }
  const Loop& operator[](size_t place) const { return loops_[place]; }
  /// Where an operand starts, in elements.
  Index start(size_t operand) const { return starts_[operand]; }
  Index count() const;

  /// Whether the first `rank` loops pass over neighbouring elements of the operand, in order.
  bool is_dense(size_t operand, size_t rank) const;
  /// Whether they stay at one element.
  bool is_constant(size_t operand, size_t rank) const;

  /// Keeps `length` positions of one loop, from `first` on.
  void narrow(size_t place, Index first, Index length);

 private:
  size_t rank_ = 0;
  Index starts_[kMaxOperands] = {};
  Loop loops_[kTensorDimensionLimit];
};

inline constexpr uint32_t kAllDims = UINT32_MAX;

}  // namespace stridewise::internal

// Strided views, in which kernels say what goes where.
#pragma once

#include <stridewise/precondition.h>
#include <stridewise/tensor.h>

#include <cstddef>

namespace stridewise::internal {

/// A count, position or stride within one tensor, whose bytes are known to fit this type.
using Index = std::ptrdiff_t;

/// `repeat` splits each of a tensor's dimensions in two.
inline constexpr size_t kMaxViewRank = 2 * kTensorDimensionLimit;

/// Elements of a tensor, picked by an offset and a stride per dimension: a stride of 0 repeats and
/// a negative one runs backwards.
///
/// The methods change the view in place and return it. They trust the kernel to have checked its
/// arguments: sizes fit int32, and a view that has elements stays inside its tensor.
class View {
 public:
  /// All of a checked tensor. An empty one gets strides of 0, so that no offset can overflow.
  explicit View(const Tensor& tensor) : View(tensor.const_data_ptr(), tensor.element_size()) {
    const ArrayRef<SizesType> sizes = tensor.sizes();
    const ArrayRef<StridesType> strides = tensor.strides();
    rank_ = sizes.size();
    const Index scale = tensor.numel() == 0 ? 0 : 1;
    for (size_t dim = 0; dim < sizes.size(); ++dim) dims_[dim] = {sizes[dim], strides[dim] * scale};
  }

  /// The one element at `data`, as a view of rank 0.
  View(const void* data, size_t element_bytes)
      // One type serves both ends of a copy, and only the destination is written.
      : base_(static_cast<std::byte*>(const_cast<void*>(data))),
        element_bytes_(static_cast<Index>(element_bytes)) {}

  /// Copies only the dimensions in use.
  View(const View& other)
      : base_(other.base_),
        element_bytes_(other.element_bytes_),
        offset_(other.offset_),
        rank_(other.rank_) {
    for (size_t dim = 0; dim < rank_; ++dim) dims_[dim] = other.dims_[dim];
  }
  View& operator=(const View&) = delete;

  size_t rank() const { return rank_; }
  Index size(size_t dim) const { return dims_[checked(dim)].size; }
  /// In elements.
  Index stride(size_t dim) const { return dims_[checked(dim)].stride; }
  Index element_bytes() const { return element_bytes_; }
  /// The first element of a view that has elements.
  std::byte* data() const { return base_ + offset_ * element_bytes_; }

  /// Moves the whole view by `elements`.
  View& advance(int64_t elements) {
    offset_ += static_cast<Index>(elements);
    return *this;
  }

  /// Adds a dimension before `dim`, which may be `rank()`. The default stride repeats.
  View& insert(size_t dim, int64_t size, int64_t stride = 0) {
    precondition(dim <= rank_ && rank_ < kMaxViewRank);
    for (size_t later = rank_++; later > dim; --later) dims_[later] = dims_[later - 1];
    dims_[dim] = {static_cast<Index>(size), size > 1 ? static_cast<Index>(stride) : 0};
    return *this;
  }

  /// Adds a last dimension.
  View& append(int64_t size, int64_t stride = 0) {
    precondition(rank_ < kMaxViewRank);
    dims_[rank_++] = {static_cast<Index>(size), size > 1 ? static_cast<Index>(stride) : 0};
    return *this;
  }

  /// Keeps `length` positions of `dim`, from `start` and `step` apart. A step of 0 repeats one
  /// position and a negative step runs backwards. A start or step that is never used may be
  /// anything.
  View& slice(size_t dim, int64_t start, int64_t length, int64_t step = 1) {
    const Index old_stride = stride(dim);
    if (length > 0) advance(start * old_stride);
    dims_[dim] = {static_cast<Index>(length),
                  length > 1 ? static_cast<Index>(step * old_stride) : 0};
    return *this;
  }

  /// Keeps one position of `dim`, and removes the dimension.
  View& select(size_t dim, int64_t position) {
    advance(position * stride(dim));
    for (--rank_; dim < rank_; ++dim) dims_[dim] = dims_[dim + 1];
    return *this;
  }

  /// Lines the dimensions up with the last of `like`'s, and repeats those of size 1 and new ones.
  View& broadcast_to(const View& like) {
    while (rank_ < like.rank_) insert(0, 1);
    for (size_t dim = 0; dim < rank_; ++dim) {
      if (size(dim) == 1) dims_[dim] = {like.size(dim), 0};
    }
    return *this;
  }

  View& flip(size_t dim) { return slice(dim, size(dim) - 1, size(dim), -1); }

  /// Turns `dim` into two dimensions, whose sizes multiply to its own.
  View& split(size_t dim, int64_t outer, int64_t inner) {
    const Index old_stride = stride(dim);
    dims_[dim].size = static_cast<Index>(inner);
    return insert(dim, outer, inner * old_stride);
  }

  View& transpose(size_t first, size_t second) {
    const Dimension kept = dims_[checked(first)];
    dims_[first] = dims_[checked(second)];
    dims_[second] = kept;
    return *this;
  }

 private:
  struct Dimension {
    Index size;
    Index stride;
  };

  size_t checked(size_t dim) const {
    precondition(dim < rank_);
    return dim;
  }

  std::byte* base_;
  Index element_bytes_;
  Index offset_ = 0;
  size_t rank_ = 0;
  Dimension dims_[kMaxViewRank];
};

}  // namespace stridewise::internal

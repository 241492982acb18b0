// Typed access to a tensor's elements by index, in any dim order.
#pragma once

#include <stridewise/precondition.h>
#include <stridewise/tensor.h>

#include <array>
#include <concepts>
#include <type_traits>

namespace stridewise {

template <typename T, size_t N>
class TensorAccessor;

/// An accessor for a tensor of rank `N` whose dtype `T` stores; a const `T` makes it read-only.
/// Gives `InvalidArgument` for a malformed tensor, another rank or dtype, or data that is null or
/// not aligned for `T`.
template <typename T, size_t N>
Result<TensorAccessor<T, N>> make_tensor_accessor(const Tensor& tensor);

/// Indexes like a nested array: `accessor[i][j]`. A const accessor gives const elements.
///
/// It keeps the sizes and strides that the tensor had when it was made, so a later resize cannot
/// send it out of bounds. Indices are checked in debug and sanitizer builds only.
template <typename T, size_t N>
class TensorAccessor {
  static_assert(N <= kTensorDimensionLimit);

 public:
  static constexpr std::ptrdiff_t dim() { return N; }
  /// `dim` must be below `N`.
  std::ptrdiff_t size(std::integral auto dim) const { return axis(dim).size; }
  std::ptrdiff_t stride(std::integral auto dim) const { return axis(dim).stride; }

  /// The element if `N` is 1, and otherwise an accessor of rank `N - 1`.
  decltype(auto) operator[](std::integral auto index)
    requires(N > 0)
  {
    return at<T>(index);
  }
  decltype(auto) operator[](std::integral auto index) const
    requires(N > 0)
  {
    return at<const T>(index);
  }

  /// The one element of a tensor of rank 0.
  T& operator*()
    requires(N == 0)
  {
    return *data_;
  }
  const T& operator*() const
    requires(N == 0)
  {
    return *data_;
  }

 private:
  template <typename, size_t>
  friend class TensorAccessor;
  friend Result<TensorAccessor> make_tensor_accessor<T, N>(const Tensor&);

  struct Axis {
    SizesType size;
    StridesType stride;
  };

  explicit TensorAccessor(T* data) : data_(data) {}

  const Axis& axis(std::integral auto dim) const {
    internal::precondition(static_cast<uint64_t>(dim) < N);
    return axes_[static_cast<size_t>(dim)];
  }

  template <typename Element>
  decltype(auto) at(std::integral auto index) const {
    internal::precondition(static_cast<uint64_t>(index) < static_cast<uint64_t>(axes_[0].size));
    Element* const first = data_ + static_cast<std::ptrdiff_t>(index) * axes_[0].stride;
    if constexpr (N == 1) {
      return *first;
    } else {
      TensorAccessor<Element, N - 1> inner(first);
      for (size_t i = 1; i < N; ++i) inner.axes_[i - 1] = {axes_[i].size, axes_[i].stride};
      return inner;
    }
  }

  T* data_;
  std::array<Axis, N> axes_{};
};

template <typename T, size_t N>
Result<TensorAccessor<T, N>> make_tensor_accessor(const Tensor& tensor) {
  constexpr Error kInvalid = Error::InvalidArgument;
  if (tensor.defect()) return {kInvalid, "the tensor is malformed"};
  if (tensor.rank() != N) return {kInvalid, "the tensor's rank must be N"};
  if (tensor.scalar_type() != kScalarTypeOf<T>)
    return {kInvalid, "T must store the tensor's dtype"};
  const auto address = reinterpret_cast<uintptr_t>(tensor.const_data_ptr());
  if (address == 0) return {kInvalid, "the tensor's data must not be null"};
  if (address % alignof(T) != 0) return {kInvalid, "the tensor's data must be aligned for T"};

  TensorAccessor<T, N> accessor(tensor.mutable_data_ptr<T>());
  for (size_t dim = 0; dim != N; ++dim) {
    accessor.axes_[dim] = {tensor.sizes()[dim], tensor.strides()[dim]};
  }
  return accessor;
}

}  // namespace stridewise

// Read-only views of arrays, the form in which lists are passed.
#pragma once

#include <stridewise/precondition.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>

namespace stridewise {

/// A container whose elements are `T` and lie side by side, such as a vector, array or span.
template <typename Container, typename T>
concept ContiguousListOf = requires(const Container& list) {
  { list.data() } -> std::convertible_to<const T*>;
  { list.size() } -> std::convertible_to<size_t>;
};

/// Refers to elements that someone else owns. One made from a braced list is good only until the
/// end of the statement, so use those as arguments and do not keep them.
template <typename T>
class ArrayRef {
 public:
  using value_type = T;
  using iterator = const T*;
  using const_iterator = const T*;

  constexpr ArrayRef() = default;
  constexpr ArrayRef(const T* data, size_t size) : data_(data), size_(size) {}
  constexpr ArrayRef(std::initializer_list<T> list) : ArrayRef(list.begin(), list.size()) {}
  template <size_t N>
  constexpr ArrayRef(const T (&array)[N]) : ArrayRef(array, N) {}
  template <ContiguousListOf<T> Container>
  constexpr ArrayRef(const Container& list) : ArrayRef(list.data(), list.size()) {}

  constexpr const T* data() const { return data_; }
  constexpr size_t size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr const T* begin() const { return data_; }
  constexpr const T* end() const { return data_ + size_; }
  constexpr const T& front() const { return (*this)[0]; }
  constexpr const T& back() const { return (*this)[size_ - 1]; }

  constexpr const T& operator[](size_t index) const {
    internal::precondition(index < size_);
    return data_[index];
  }

  /// The `count` elements from `start`, which must lie within this list.
  constexpr ArrayRef slice(size_t start, size_t count) const {
    internal::precondition(start <= size_ && count <= size_ - start);
    return ArrayRef(data_ + start, count);
  }

  constexpr bool equals(ArrayRef other) const {
    if (size_ != other.size_) return false;
    for (size_t i = 0; i < size_; ++i) {
      if (data_[i] != other.data_[i]) return false;
    }
    return true;
  }
  friend constexpr bool operator==(ArrayRef left, ArrayRef right) { return left.equals(right); }

 private:
  const T* data_ = nullptr;
  size_t size_ = 0;
};

/// A list, or none. Unlike a plain `std::optional` it takes a braced list; `{}` is none.
template <typename T>
class OptionalArrayRef : public std::optional<ArrayRef<T>> {
  using Base = std::optional<ArrayRef<T>>;

 public:
  constexpr OptionalArrayRef() = default;
  constexpr OptionalArrayRef(std::nullopt_t /*none*/) {}
  constexpr OptionalArrayRef(std::initializer_list<T> list) : Base(ArrayRef<T>(list)) {}
  template <size_t N>
  constexpr OptionalArrayRef(const T (&array)[N]) : Base(ArrayRef<T>(array)) {}
  template <ContiguousListOf<T> Container>
  constexpr OptionalArrayRef(const Container& list) : Base(ArrayRef<T>(list)) {}
  template <ContiguousListOf<T> Container>
  constexpr OptionalArrayRef(const std::optional<Container>& list)
      : Base(list ? Base(ArrayRef<T>(*list)) : Base()) {}
};

using IntArrayRef = ArrayRef<int64_t>;
using OptionalIntArrayRef = OptionalArrayRef<int64_t>;

}  // namespace stridewise

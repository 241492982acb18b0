// The types in which a function of <stridewise/adapter.h> takes tensors, lists and Scalars.
#pragma once

#include <stridewise/target.h>

#include <complex>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>
#include <vector>

namespace stridewise::typed {

// The dtype whose elements are of type T. Specialize it for other types, such as a 16-bit float.
template <class T>
inline constexpr int32_t kDtypeOf = STRIDEWISE_NO_TENSOR;
// clang-format off
template <> inline constexpr int32_t kDtypeOf<bool> = STRIDEWISE_BOOL;
template <> inline constexpr int32_t kDtypeOf<int8_t> = STRIDEWISE_INT8;
template <> inline constexpr int32_t kDtypeOf<int16_t> = STRIDEWISE_INT16;
template <> inline constexpr int32_t kDtypeOf<int32_t> = STRIDEWISE_INT32;
template <> inline constexpr int32_t kDtypeOf<int64_t> = STRIDEWISE_INT64;
template <> inline constexpr int32_t kDtypeOf<uint8_t> = STRIDEWISE_UINT8;
template <> inline constexpr int32_t kDtypeOf<uint16_t> = STRIDEWISE_UINT16;
template <> inline constexpr int32_t kDtypeOf<uint32_t> = STRIDEWISE_UINT32;
template <> inline constexpr int32_t kDtypeOf<uint64_t> = STRIDEWISE_UINT64;
template <> inline constexpr int32_t kDtypeOf<float> = STRIDEWISE_FLOAT32;
template <> inline constexpr int32_t kDtypeOf<double> = STRIDEWISE_FLOAT64;
template <> inline constexpr int32_t kDtypeOf<std::complex<float>> = STRIDEWISE_COMPLEX64;
template <> inline constexpr int32_t kDtypeOf<std::complex<double>> = STRIDEWISE_COMPLEX128;
// clang-format on

// Entries that belong to the call, and live until the function returns.
template <class T>
class List {
 public:
  List(const T* entries, size_t count) : entries_(entries), count_(count) {}

  const T* data() const { return entries_; }
  size_t size() const { return count_; }
  bool empty() const { return count_ == 0; }
  const T* begin() const { return entries_; }
  const T* end() const { return entries_ + count_; }
  template <class Position>
  const T& operator[](Position position) const {
    return entries_[position];
  }

  operator std::vector<T>() const { return std::vector<T>(begin(), end()); }

 private:
  const T* entries_;
  size_t count_;
};

using Ints = List<int64_t>;
using Doubles = List<double>;

// Sizes or strides that the caller hands over: braces, or any container of integers.
struct Extents {
  Extents(std::initializer_list<int64_t> list) : entries(list) {}
  template <class Container>
  Extents(const Container& list) : entries(std::begin(list), std::end(list)) {}

  std::vector<int64_t> entries;
};

// What the three kinds of tensor parameter share. Element is void where any dtype will do.
template <class Element>
struct TensorView {
  explicit TensorView(const StridewiseTensor& tensor)
      : data(static_cast<Element*>(tensor.data)),
        dtype(tensor.dtype),
        element_bytes(tensor.element_bytes),
        sizes(tensor.sizes, tensor.rank),
        strides(tensor.strides, tensor.rank),
        raw(&tensor) {}

  size_t rank() const { return sizes.size(); }
  int64_t numel() const { return stridewise_numel(raw); }

  Element* data;
  int32_t dtype;
  size_t element_bytes;
  Ints sizes;
  Ints strides;                 // in elements
  const StridewiseTensor* raw;  // for its dim order and capacity
};

// A tensor to read.
template <class T>
struct InputOf : TensorView<const T> {
  using TensorView<const T>::TensorView;
};

// The first argument of an operator that works in place.
template <class T>
struct InPlaceOf : TensorView<T> {
  using TensorView<T>::TensorView;
};

// A tensor to write. It may come with other sizes than the result's.
template <class T>
class OutputOf : public TensorView<T> {
 public:
  explicit OutputOf(StridewiseTensor& out) : TensorView<T>(out), out_(&out) {}

  // Sets `sizes` and `strides`. Returns false, having changed nothing, if the out cannot take them.
  bool resize(const Extents& to) const {
    return stridewise_resize(out_, to.entries.data(), to.entries.size());
  }

 private:
  StridewiseTensor* out_;
};

using Input = InputOf<void>;
using InPlace = InPlaceOf<void>;
using Output = OutputOf<void>;

// A Scalar: an integer, a bool or a double, as `kind` says.
struct Number {
  template <class T>
  T as() const {
    return kind == STRIDEWISE_ARGUMENT_DOUBLE ? static_cast<T>(real) : static_cast<T>(integer);
  }

  StridewiseArgumentKind kind;
  int64_t integer;
  double real;
};

}  // namespace stridewise::typed

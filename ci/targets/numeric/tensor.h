// Reads a call's arguments and writes its outs, converting between dtypes.
#pragma once

#include <stridewise/target.h>

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace numeric {

using Sizes = std::vector<int64_t>;

// Positions in a tensor's data, in elements.
using Offsets = std::vector<size_t>;

// An element of up to 8 bytes that is moved and not converted, so a NaN keeps its payload.
enum class Bits : uint64_t {};

template <typename T>
using Row = std::span<const T>;

template <typename T>
constexpr T kInfinity = std::numeric_limits<T>::infinity();

inline const StridewiseTensor& tensor_at(const StridewiseCall& call, size_t place) {
  return *call.arguments[place].tensors;
}

inline bool is_given(const StridewiseCall& call, size_t place) {
  return call.arguments[place].kind != STRIDEWISE_ARGUMENT_NONE;
}

inline Sizes sizes_of(const StridewiseTensor& tensor) {
  return {tensor.sizes, tensor.sizes + tensor.rank};
}

inline Sizes ints_at(const StridewiseCall& call, size_t place) {
  const StridewiseArgument& argument = call.arguments[place];
  return {argument.ints, argument.ints + argument.count};
}

// An entry of a list in which one value may stand for all, or `otherwise` if it is empty.
inline int64_t entry_at(const StridewiseCall& call, size_t place, size_t entry,
                        int64_t otherwise = 0) {
  const StridewiseArgument& argument = call.arguments[place];
  return argument.count == 0 ? otherwise : argument.ints[argument.count == 1 ? 0 : entry];
}

inline bool is_floating(int32_t dtype) {
  return dtype == STRIDEWISE_FLOAT16 || dtype == STRIDEWISE_BFLOAT16 ||
         dtype == STRIDEWISE_FLOAT32 || dtype == STRIDEWISE_FLOAT64;
}

// A Scalar or a float, or `otherwise` if the argument is absent.
template <typename T>
T scalar_at(const StridewiseCall& call, size_t place, T otherwise = 0) {
  if (place >= call.argument_count || !is_given(call, place)) return otherwise;
  const StridewiseArgument& argument = call.arguments[place];
  if (argument.kind == STRIDEWISE_ARGUMENT_DOUBLE) return static_cast<T>(argument.real);
  return static_cast<T>(argument.integer);
}

// The nearest value of a floating dtype, with ties to even.
double nearest_in(int32_t dtype, double value);

template <typename T>
T narrow(int32_t dtype, T value) {
  return static_cast<T>(nearest_in(dtype, value));
}

// Where each element lies, in row-major order.
Offsets places_of(const StridewiseTensor& tensor);

// The tensor as a kernel sees it that does not look at strides.
StridewiseTensor without_strides(StridewiseTensor tensor);

// Throws if the out has no room.
void resize(StridewiseTensor& out, const Sizes& sizes);

// The elements in row-major order. T is float, double, int64_t or Bits.
template <typename T>
std::vector<T> load(const StridewiseTensor& tensor);

// Resizes an out and fills it from row-major order, rounding each value once.
template <typename T>
void store(StridewiseTensor& out, const Sizes& sizes, const std::vector<T>& values);

}  // namespace numeric

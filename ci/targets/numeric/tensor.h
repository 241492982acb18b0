// Reads a call's arguments and writes its outs, converting between dtypes.
#pragma once

#include <stridewise/target.h>

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace numeric {

using Sizes = std::vector<int64_t>;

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

// The elements of a contiguous tensor. T is float, double or int64_t.
template <typename T>
std::vector<T> load(const StridewiseTensor& tensor);

// Resizes a contiguous out and fills it, rounding each value once. Throws if it has no room.
template <typename T>
void store(StridewiseTensor& out, const Sizes& sizes, const std::vector<T>& values);

}  // namespace numeric

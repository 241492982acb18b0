// Single elements at any address, and arithmetic on them that wraps as PyTorch's does.
#pragma once

#include <stridewise/scalar_type.h>

#include <concepts>
#include <cstddef>
#include <cstring>

namespace stridewise::internal {

template <typename T>
T read_element(const std::byte* from) {
  // A byte other than 0 or 1 is no C++ bool, yet a tensor can hold it.
  std::conditional_t<std::same_as<T, bool>, uint8_t, T> stored;
  std::memcpy(&stored, from, sizeof stored);
  return static_cast<T>(stored);
}

template <typename T>
void write_element(T element, std::byte* to) {
  std::memcpy(to, &element, sizeof element);
}

template <typename T>
concept Integer = std::integral<T> && !std::same_as<T, bool>;

template <typename T>
concept Complex = std::same_as<T, ComplexFloat> || std::same_as<T, ComplexDouble>;

template <typename T>
T plus(T a, T b) {
  if constexpr (Integer<T>) {
    static_cast<void>(__builtin_add_overflow(a, b, &a));
    return a;
  } else if constexpr (Complex<T>) {
    return {a.real + b.real, a.imag + b.imag};
  } else {
    return static_cast<T>(a + b);
  }
}

template <typename T>
T negated(T a) {
  if constexpr (Integer<T>) {
    static_cast<void>(__builtin_sub_overflow(T{0}, a, &a));
    return a;
  } else if constexpr (Complex<T>) {
    return {-a.real, -a.imag};
  } else {
    return -a;
  }
}

template <typename T>
T times(T a, T b) {
  if constexpr (Integer<T>) {
    static_cast<void>(__builtin_mul_overflow(a, b, &a));
    return a;
  } else if constexpr (Complex<T>) {
    return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
  } else {
    return a * b;
  }
}

/// These give a NaN if either is one.
template <typename T>
T greater(T a, T b) {
  if constexpr (std::floating_point<T>) return b < a || __builtin_isnan(a) ? a : b;
  return b < a ? a : b;
}
template <typename T>
T lesser(T a, T b) {
  if constexpr (std::floating_point<T>) return a < b || __builtin_isnan(a) ? a : b;
  return a < b ? a : b;
}

}  // namespace stridewise::internal

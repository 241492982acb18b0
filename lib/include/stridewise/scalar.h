// A single number passed to a kernel, such as the value to pad with.
#pragma once

#include <stridewise/scalar_type.h>

#include <concepts>
#include <cstdint>

namespace stridewise {

/// Holds a bool, an integer of up to 64 bits or a double, exactly.
class Scalar {
 public:
  template <std::integral T>
  constexpr Scalar(T value) {
    if constexpr (std::same_as<T, bool>) {
      type_ = ScalarType::Bool;
      value_.boolean = value;
    } else if constexpr (std::signed_integral<T>) {
      type_ = ScalarType::Long;
      value_.integer = int64_t{value};
    } else {
      type_ = ScalarType::UInt64;
      value_.natural = value;
    }
  }
  constexpr Scalar(double value) { value_.real = value; }

  /// `Bool`, `Long`, `UInt64` or `Double`.
  constexpr ScalarType type() const { return type_; }
  /// The number, as one element of `type()`.
  constexpr const void* data() const { return &value_; }

 private:
  ScalarType type_ = ScalarType::Double;
  union {
    bool boolean;
    int64_t integer;
    uint64_t natural;
    double real;
  } value_{};
};

}  // namespace stridewise

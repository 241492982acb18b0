// The dtypes, and the C++ types that store them.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace stridewise {

/// PyTorch's names and codes.
enum class ScalarType : int8_t {
  Byte = 0,
  Char = 1,
  Short = 2,
  Int = 3,
  Long = 4,
  Half = 5,
  Float = 6,
  Double = 7,
  ComplexHalf = 8,
  ComplexFloat = 9,
  ComplexDouble = 10,
  Bool = 11,
  BFloat16 = 15,
  Float8_e5m2 = 23,
  Float8_e4m3fn = 24,
  Float8_e5m2fnuz = 25,
  Float8_e4m3fnuz = 26,
  UInt16 = 27,
  UInt32 = 28,
  UInt64 = 29,
};

/// The bytes in one element, or 0 for a code that is no dtype.
constexpr size_t element_size(ScalarType type) {
  switch (type) {
    case ScalarType::Byte:
    case ScalarType::Char:
    case ScalarType::Bool:
    case ScalarType::Float8_e5m2:
    case ScalarType::Float8_e4m3fn:
    case ScalarType::Float8_e5m2fnuz:
    case ScalarType::Float8_e4m3fnuz:
      return 1;
    case ScalarType::Short:
    case ScalarType::Half:
    case ScalarType::BFloat16:
    case ScalarType::UInt16:
      return 2;
    case ScalarType::Int:
    case ScalarType::Float:
    case ScalarType::ComplexHalf:
    case ScalarType::UInt32:
      return 4;
    case ScalarType::Long:
    case ScalarType::Double:
    case ScalarType::ComplexFloat:
    case ScalarType::UInt64:
      return 8;
    case ScalarType::ComplexDouble:
      return 16;
  }
  return 0;
}

/// The enumerator's name, such as "Float", or "unknown".
const char* to_string(ScalarType type);

/// A floating-point format that C++20 lacks. It stores the bits and does no arithmetic.
template <ScalarType Type, typename Bits>
struct PackedFloat {
  static constexpr ScalarType kScalarType = Type;
  Bits bits;
  friend constexpr bool operator==(PackedFloat, PackedFloat) = default;
};

using Half = PackedFloat<ScalarType::Half, uint16_t>;
using BFloat16 = PackedFloat<ScalarType::BFloat16, uint16_t>;
using Float8_e5m2 = PackedFloat<ScalarType::Float8_e5m2, uint8_t>;
using Float8_e4m3fn = PackedFloat<ScalarType::Float8_e4m3fn, uint8_t>;
using Float8_e5m2fnuz = PackedFloat<ScalarType::Float8_e5m2fnuz, uint8_t>;
using Float8_e4m3fnuz = PackedFloat<ScalarType::Float8_e4m3fnuz, uint8_t>;

/// A complex number. `std::complex<float>` and `std::complex<double>` serve as well.
template <ScalarType Type, typename Part>
struct PackedComplex {
  static constexpr ScalarType kScalarType = Type;
  Part real;
  Part imag;
  friend constexpr bool operator==(PackedComplex, PackedComplex) = default;
};

using ComplexHalf = PackedComplex<ScalarType::ComplexHalf, Half>;
using ComplexFloat = PackedComplex<ScalarType::ComplexFloat, float>;
using ComplexDouble = PackedComplex<ScalarType::ComplexDouble, double>;

namespace internal {

// Recognises std::complex by its shape, since its header brings in the streams.
template <typename T, typename Part>
concept StandardComplex = sizeof(T) == 2 * sizeof(Part) && requires(const T& number) {
  { number.real() } -> std::same_as<Part>;
  { number.imag() } -> std::same_as<Part>;
};

template <typename T>
consteval ScalarType find_scalar_type() {
  using enum ScalarType;
  if constexpr (std::is_same_v<T, bool>) {
    return Bool;
  } else if constexpr (std::is_integral_v<T> && std::is_signed_v<T> && sizeof(T) <= 8) {
    return sizeof(T) == 1 ? Char : sizeof(T) == 2 ? Short : sizeof(T) == 4 ? Int : Long;
  } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
    return sizeof(T) == 1 ? Byte : sizeof(T) == 2 ? UInt16 : sizeof(T) == 4 ? UInt32 : UInt64;
  } else if constexpr (std::is_same_v<T, float>) {
    return Float;
  } else if constexpr (std::is_same_v<T, double>) {
    return Double;
  } else if constexpr (StandardComplex<T, float>) {
    return ComplexFloat;
  } else if constexpr (StandardComplex<T, double>) {
    return ComplexDouble;
  } else {
    return T::kScalarType;
  }
}

}  // namespace internal

/// The dtype that `T` stores. Does not compile for a type that stores none.
template <typename T>
inline constexpr ScalarType kScalarTypeOf = internal::find_scalar_type<std::remove_cv_t<T>>();

}  // namespace stridewise

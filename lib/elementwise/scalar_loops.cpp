// Every formula, one element at a time.
#include <cmath>

#include "convert/element.h"
#include "elementwise/loops.h"

namespace stridewise::internal {
namespace {

// Scaling by the larger part of the divisor keeps its square from overflowing.
template <Complex T>
T quotient(T a, T b) {
  if (b.real == 0 && b.imag == 0) return {a.real / std::fabs(b.real), a.imag / std::fabs(b.real)};
  if (std::fabs(b.real) < std::fabs(b.imag)) {
    a = {a.imag, -a.real};
    b = {b.imag, -b.real};
  }
  const auto ratio = b.imag / b.real;
  const auto size = b.real + b.imag * ratio;
  return {(a.real + a.imag * ratio) / size, (a.imag - a.real * ratio) / size};
}

template <std::floating_point T>
T quotient(T a, T b) {
  return a / b;
}

// The kernels refuse an integer divisor of 0.
template <typename T>
T truncated_quotient(T a, T b) {
  if constexpr (std::floating_point<T>) {
    return std::trunc(a / b);
  } else {
    if constexpr (std::is_signed_v<T>) {
      if (b == -1) return negated(a);
    }
    return a / b;
  }
}

template <typename T>
T floored_quotient(T a, T b) {
  if constexpr (std::floating_point<T>) {
    if (b == 0) return a / b;
    // Without the remainder the quotient is near a whole number, and cannot round across one.
    const T remainder = std::fmod(a, b);
    const T whole = std::round((a - remainder) / b);
    if (remainder != 0 && (remainder < 0) != (b < 0)) return whole - 1;
    return whole == 0 ? std::copysign(whole, a / b) : whole;
  } else if constexpr (std::is_signed_v<T>) {
    const T whole = truncated_quotient(a, b);
    return (a < 0) != (b < 0) && times(whole, b) != a ? whole - 1 : whole;
  } else {
    return a / b;
  }
}

template <typename T>
T absolute(T a) {
  if constexpr (std::floating_point<T>) return std::fabs(a);
  return greater(a, std::is_signed_v<T> ? negated(a) : a);
}

template <typename T>
T power(T base, T exponent) {
  if constexpr (std::floating_point<T>) {
    return std::pow(base, exponent);
  } else {
    T result = 1;
    for (; exponent != 0; exponent /= 2, base = times(base, base)) {
      if (exponent % 2 != 0) result = times(result, base);
    }
    return result;
  }
}

// A count that is negative or past the width shifts all bits out.
template <Integer T>
T shifted_left(T a, T count) {
  if (static_cast<uint64_t>(count) >= 64) return 0;
  return times(a, static_cast<T>(uint64_t{1} << count));
}

template <Integer T>
T shifted_right(T a, T count) {
  return static_cast<uint64_t>(count) >= 64 ? a >> 63 >> 1 : a >> count;
}

template <typename T>
class Line {
 public:
  Line(const Sheet::Input& input, Index row)
      : data_(input.data + row * input.row_step), step_(input.is_constant ? 0 : sizeof(T)) {}

  T operator[](Index at) const { return read_element<T>(data_ + at * step_); }

 private:
  const std::byte* data_;
  Index step_;
};

template <typename Apply, typename... In>
void map_elements(const Sheet& sheet) {
  [&]<size_t... I>(std::index_sequence<I...>) {
    const Index count = sheet.count;
    for (Index row = 0; row < sheet.rows; ++row) {
      [count, out = sheet.out + row * sheet.out_row_step](Line<In>... lines) {
        for (Index at = 0; at < count; ++at) {
          const auto result = Apply()(lines[at]...);
          write_element(result, out + at * Index{sizeof result});
        }
      }(Line<In>(sheet.inputs[I], row)...);
    }
  }(std::index_sequence_for<In...>());
}

template <typename Apply, typename Result, typename... In>
ElementwiseLoop loop_of(Result (Apply::* /*call*/)(In...) const) {
  return {map_elements<Apply, In...>, 1, kScalarMapPath};
}

template <typename Apply>
ElementwiseLoop loop(Apply /*formula*/) {
  return loop_of(&Apply::operator());
}

template <typename T>
ElementwiseLoop loop_in(Formula formula) {
  using enum Formula;
  if (formula == Equal) return loop([](T a, T b) { return a == b; });
  if (formula == NotEqual) return loop([](T a, T b) { return a != b; });
  if constexpr (!std::same_as<T, bool>) {
    if (formula == Negate) return loop([](T a) { return negated(a); });
    if (formula == Add) return loop([](T a, T b) { return plus(a, b); });
    if (formula == Subtract) return loop([](T a, T b) { return plus(a, negated(b)); });
    if (formula == AddScaled) return loop([](T a, T b, T c) { return plus(a, times(b, c)); });
    if (formula == Multiply) return loop([](T a, T b) { return times(a, b); });
  }
  if constexpr (Integer<T> || std::floating_point<T>) {
    if (formula == Absolute) return loop([](T a) { return absolute(a); });
    if (formula == Cube) return loop([](T a) { return times(times(a, a), a); });
    if (formula == Power) return loop([](T a, T b) { return power(a, b); });
    if (formula == DivideTruncating) return loop([](T a, T b) { return truncated_quotient(a, b); });
    if (formula == DivideFlooring) return loop([](T a, T b) { return floored_quotient(a, b); });
    if (formula == Minimum) return loop([](T a, T b) { return lesser(a, b); });
    if (formula == Maximum) return loop([](T a, T b) { return greater(a, b); });
    if (formula == Clamp) return loop([](T a, T b, T c) { return lesser(greater(a, b), c); });
  }
  if constexpr (std::is_arithmetic_v<T>) {
    if (formula == Less) return loop([](T a, T b) { return a < b; });
    if (formula == LessOrEqual) return loop([](T a, T b) { return a <= b; });
  }
  if constexpr (std::integral<T>) {
    if (formula == And) return loop([](T a, T b) { return static_cast<T>(a & b); });
    if (formula == Or) return loop([](T a, T b) { return static_cast<T>(a | b); });
    if (formula == Xor) return loop([](T a, T b) { return static_cast<T>(a ^ b); });
  } else {
    if (formula == Divide) return loop([](T a, T b) { return quotient(a, b); });
  }
  if constexpr (Integer<T>) {
    if (formula == ShiftLeft) return loop([](T a, T b) { return shifted_left(a, b); });
    if (formula == ShiftRight) return loop([](T a, T b) { return shifted_right(a, b); });
  }
  return {};
}

template <typename Bits>
ElementwiseLoop selection_of() {
  return loop([](bool a, Bits b, Bits c) { return a ? b : c; });
}

struct TwoWords {
  uint64_t words[2];
};

ElementwiseLoop selection_of(size_t element_bytes) {
  if (element_bytes == 1) return selection_of<uint8_t>();
  if (element_bytes == 2) return selection_of<uint16_t>();
  if (element_bytes == 4) return selection_of<uint32_t>();
  return element_bytes == 8 ? selection_of<uint64_t>() : selection_of<TwoWords>();
}

}  // namespace

ElementwiseLoop find_scalar_loop(Formula formula, ScalarType type) {
  if (formula == Formula::Select) return selection_of(element_size(type));
  if (type == ScalarType::Bool) return loop_in<bool>(formula);
  if (type == ScalarType::Long) return loop_in<int64_t>(formula);
  if (type == ScalarType::UInt64) return loop_in<uint64_t>(formula);
  if (type == ScalarType::Float) return loop_in<float>(formula);
  if (type == ScalarType::Double) return loop_in<double>(formula);
  if (type == ScalarType::ComplexFloat) return loop_in<ComplexFloat>(formula);
  if (type == ScalarType::ComplexDouble) return loop_in<ComplexDouble>(formula);
  return {};
}

}  // namespace stridewise::internal

#include "oracles/case/number.h"

#include <bit>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <limits>

#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// A floating-point format narrower than float32.
struct SmallFloat {
  enum Style { Ieee, NoInfinity, NoInfinityOrNegativeZero };
  int exponent_bits;
  int fraction_bits;
  int bias;
  Style style;

  uint64_t sign_bit() const { return uint64_t{1} << (exponent_bits + fraction_bits); }
  uint64_t one_exponent() const { return uint64_t{1} << fraction_bits; }
  uint64_t nan() const { return style == NoInfinityOrNegativeZero ? sign_bit() : sign_bit() - 1; }
  uint64_t largest() const {
    if (style == Ieee) return sign_bit() - one_exponent() - 1;
    return sign_bit() - (style == NoInfinity ? 2 : 1);
  }
};

SmallFloat small_float(Dtype dtype) {
  switch (dtype) {
    case Dtype::BFloat16:
      return {8, 7, 127, SmallFloat::Ieee};
    case Dtype::Float8E5M2:
      return {5, 2, 15, SmallFloat::Ieee};
    case Dtype::Float8E4M3FN:
      return {4, 3, 7, SmallFloat::NoInfinity};
    case Dtype::Float8E5M2FNUZ:
      return {5, 2, 16, SmallFloat::NoInfinityOrNegativeZero};
    case Dtype::Float8E4M3FNUZ:
      return {4, 3, 8, SmallFloat::NoInfinityOrNegativeZero};
    default:
      return {5, 10, 15, SmallFloat::Ieee};
  }
}

double small_float_value(const SmallFloat& format, uint64_t bits) {
  const uint64_t rest = bits & (format.sign_bit() - 1);
  constexpr double kSigns[] = {-1, 1};  // a branch would be mispredicted half the time
  const double sign = kSigns[bits == rest ? 1 : 0];
  if (format.style == SmallFloat::Ieee && rest == format.largest() + 1) return sign * HUGE_VAL;
  if (bits == format.nan() || rest > format.largest()) return kNan;
  const auto exponent = static_cast<int>(rest >> format.fraction_bits);
  const uint64_t units =
      (rest & (format.one_exponent() - 1)) + (exponent > 0 ? format.one_exponent() : 0);
  return sign * static_cast<double>(units) *
         power_of_two(std::max(exponent, 1) - format.bias - format.fraction_bits);
}

// Rounds to the nearest, and ties to even.
uint64_t small_float_bits(const SmallFloat& format, double value) {
  if (std::isnan(value)) return format.nan();
  const uint64_t sign = std::signbit(value) ? format.sign_bit() : 0;
  uint64_t rest = format.largest() + 1;
  if (std::isfinite(value)) {
    const int exponent = std::max(exponent_of(value) + format.bias, 1);
    const double scaled =
        std::fabs(value) * power_of_two(format.bias + format.fraction_bits - exponent);
    const double units = scaled + 0x1p52 - 0x1p52;
    rest = (exponent - 1) * format.one_exponent() + static_cast<uint64_t>(units);
  }
  if (rest > format.largest()) {
    if (format.style == SmallFloat::NoInfinityOrNegativeZero) return format.nan();
    return sign + format.largest() + (format.style == SmallFloat::Ieee ? 1 : 0);
  }
  return rest == 0 && format.style == SmallFloat::NoInfinityOrNegativeZero ? 0 : sign + rest;
}

template <class Float>
Float real_part_as(const Number& number) {
  if (!number.is_integer) return static_cast<Float>(number.real);
  if (number.integer < 0) return static_cast<Float>(static_cast<int64_t>(number.integer));
  return static_cast<Float>(static_cast<uint64_t>(number.integer));
}

// PyTorch reaches the small formats by way of float32, and so rounds twice.
uint64_t float_bits(const Number& number, Dtype dtype) {
  if (dtype == Dtype::Float64) return std::bit_cast<uint64_t>(real_part_as<double>(number));
  if (dtype == Dtype::Float32) return std::bit_cast<uint32_t>(real_part_as<float>(number));
  return small_float_bits(small_float(dtype), real_part_as<float>(number));
}

std::optional<Wide> truncated(double value, Dtype dtype) {
  if (std::isnan(value) || value < -0x1p63 || value >= 0x1p64) return std::nullopt;
  const Wide whole =
      value < 0 ? Wide{static_cast<int64_t>(value)} : Wide{static_cast<uint64_t>(value)};
  if (whole < lowest(dtype) || whole > highest(dtype)) return std::nullopt;
  return whole;
}

// An integer's low bits are folded into one, so that rounding the double is rounding the integer.
double for_one_rounding(const Number& number) {
  if (!number.is_integer) return number.real;
  auto whole = static_cast<uint64_t>(magnitude(number.integer));
  if (whole >> 53 != 0 && whole % 2048 != 0) whole = whole / 2048 * 2048 | 2048;
  return number.integer < 0 ? -static_cast<double>(whole) : static_cast<double>(whole);
}

bool is_rounding_of(const Number& number, Dtype part, const std::byte* bytes) {
  const double value = for_one_rounding(number);
  if (std::isnan(load_float(part, bytes))) {
    constexpr double kLastToRoundDown = 464;
    if (part == Dtype::Float8E4M3FN && std::fabs(value) > kLastToRoundDown) return true;
    if (std::isnan(value)) return true;
  }
  const uint64_t bits = load_bits(part, bytes);
  return bits == float_bits(number, part) ||
         (element_bytes(part) < 4 && bits == nearest_bits(value, part));
}

}  // namespace

Dtype part_dtype(Dtype dtype) {
  if (dtype == Dtype::Complex32) return Dtype::Float16;
  if (dtype == Dtype::Complex64) return Dtype::Float32;
  return dtype == Dtype::Complex128 ? Dtype::Float64 : dtype;
}

uint64_t load_bits(Dtype dtype, const std::byte* bytes) {
  const auto load = [=](auto word) -> uint64_t {
    std::memcpy(&word, bytes, sizeof word);
    return word;
  };
  const int64_t width = element_bytes(dtype);
  return width == 4   ? load(uint32_t{})
         : width == 2 ? load(uint16_t{})
         : width == 1 ? load(uint8_t{})
                      : load(uint64_t{});
}

void store_bits(uint64_t bits, Dtype dtype, std::byte* bytes) {
  const auto store = [=](auto word) { std::memcpy(bytes, &word, sizeof word); };
  const int64_t width = element_bytes(dtype);
  width == 4   ? store(static_cast<uint32_t>(bits))
  : width == 2 ? store(static_cast<uint16_t>(bits))
  : width == 1 ? store(static_cast<uint8_t>(bits))
               : store(bits);
}

uint64_t nearest_bits(double value, Dtype dtype) {
  if (dtype == Dtype::Float64) return std::bit_cast<uint64_t>(value);
  if (dtype == Dtype::Float32) return std::bit_cast<uint32_t>(static_cast<float>(value));
  return small_float_bits(small_float(dtype), value);
}

Wide lowest(Dtype dtype) { return category(dtype) == Category::Signed ? -highest(dtype) - 1 : 0; }

Wide highest(Dtype dtype) {
  const int64_t bits = 8 * element_bytes(dtype) - (category(dtype) == Category::Signed ? 1 : 0);
  return (Wide{1} << bits) - 1;
}

double largest_finite(Dtype dtype) {
  const Dtype part = part_dtype(dtype);
  if (part == Dtype::Float64) return std::numeric_limits<double>::max();
  if (part == Dtype::Float32) return std::numeric_limits<float>::max();
  return small_float_value(small_float(part), small_float(part).largest());
}

bool has_infinity(Dtype dtype) {
  return element_bytes(dtype) > 1 || small_float(dtype).style == SmallFloat::Ieee;
}

double load_float(Dtype dtype, const std::byte* bytes) {
  const uint64_t bits = load_bits(dtype, bytes);
  if (dtype == Dtype::Float64) return std::bit_cast<double>(bits);
  if (dtype == Dtype::Float32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return small_float_value(small_float(dtype), bits);
}

Number decode(Dtype dtype, const std::byte* bytes) {
  if (category(dtype) == Category::Float) return Number::from_real(load_float(dtype, bytes));
  if (category(dtype) == Category::Complex) {
    const Dtype part = part_dtype(dtype);
    return Number::from_real(load_float(part, bytes),
                             load_float(part, bytes + element_bytes(part)));
  }
  const Wide value = load_bits(dtype, bytes);
  if (dtype == Dtype::Bool) return Number::from_integer(value != 0 ? 1 : 0);
  return Number::from_integer(value > highest(dtype) ? value + 2 * lowest(dtype) : value);
}

bool encode(const Number& number, Dtype dtype, std::byte* bytes) {
  if (dtype == Dtype::Bool) {
    store_bits(number.integer != 0 || number.real != 0 || number.imaginary != 0, dtype, bytes);
    return true;
  }
  if (category(dtype) == Category::Float || category(dtype) == Category::Complex) {
    const Dtype part = part_dtype(dtype);
    store_bits(float_bits(number, part), part, bytes);
    if (part != dtype) {
      store_bits(float_bits(Number::from_real(number.imaginary), part), part,
                 bytes + element_bytes(part));
    }
    return true;
  }
  const auto whole = number.is_integer ? number.integer : truncated(number.real, dtype);
  store_bits(static_cast<uint64_t>(whole.value_or(0)), dtype, bytes);
  return whole.has_value();
}

bool is_conversion_of(const Number& number, Dtype dtype, const std::byte* bytes) {
  if (category(dtype) == Category::Float || category(dtype) == Category::Complex) {
    const Dtype part = part_dtype(dtype);
    return is_rounding_of(number, part, bytes) &&
           (part == dtype ||
            is_rounding_of(Number::from_real(number.imaginary), part, bytes + element_bytes(part)));
  }
  std::byte converted[8];
  return !encode(number, dtype, converted) ||
         load_bits(dtype, converted) == load_bits(dtype, bytes);
}

std::string describe(const Number& number) {
  if (number.is_integer) {
    return number.integer < 0 ? concat(static_cast<int64_t>(number.integer))
                              : concat(static_cast<uint64_t>(number.integer));
  }
  char text[64];
  if (number.imaginary == 0) {
    std::snprintf(text, sizeof text, "%.9g", number.real);
  } else {
    std::snprintf(text, sizeof text, "%.9g%+.9gi", number.real, number.imaginary);
  }
  return text;
}

}  // namespace stridewise::suite

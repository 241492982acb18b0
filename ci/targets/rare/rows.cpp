#include "rows.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <type_traits>

#include "faults.h"

namespace rare {
namespace {

enum class Bool : uint8_t {};
enum class Half : uint16_t {};
enum class BFloat16 : uint16_t {};

// Drops the low bits of a number, to nearest with ties to even.
uint32_t round_off(uint32_t number, uint32_t bits) {
  return (number + (1U << (bits - 1)) - 1 + ((number >> bits) & 1)) >> bits;
}

// The float16 nearest to a float32, both as bits and without their sign.
uint32_t half_magnitude(uint32_t bits) {
  const auto magnitude = std::bit_cast<float>(bits);
  if (std::isnan(magnitude)) return 0x7e00;
  if (on(Fault::half_overflows_early) ? magnitude > 65504 : magnitude >= 65520) return 0x7c00;
  if (magnitude >= 0x1p-14F) return round_off(bits - (112U << 23), 13);
  if (magnitude < (on(Fault::half_underflows_early) ? 0x1p-24F : 0x1p-25F)) return 0;
  return round_off((bits & 0x7fffff) | 0x800000, 126 - (bits >> 23));
}

Half to_half(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  return static_cast<Half>(((bits >> 16) & 0x8000) | half_magnitude(bits & 0x7fffffff));
}

BFloat16 to_bfloat16(float value) {
  if (std::isnan(value)) return BFloat16{0x7fc0};
  return static_cast<BFloat16>(round_off(std::bit_cast<uint32_t>(value), 16));
}

// Each `number` gives a stored element as a value of one of the language's arithmetic types.
template <typename Stored>
Stored number(Stored stored) {
  return stored;
}

uint8_t number(Bool stored) {
  if (on(Fault::bool_read_as_byte)) return static_cast<uint8_t>(stored);
  return stored == Bool{0} ? 0 : 1;
}

float number(BFloat16 stored) { return std::bit_cast<float>(static_cast<uint32_t>(stored) << 16); }

float number(Half stored) {
  const uint32_t bits = static_cast<uint32_t>(stored) & 0x7fff;
  const bool subnormal = on(Fault::half_largest_subnormal) ? bits < 0x3ff : bits <= 0x3ff;
  const uint32_t exponent_shift = bits >= 0x7c00 ? 224 : 112;
  const float magnitude = subnormal ? static_cast<float>(bits) * 0x1p-24F
                                    : std::bit_cast<float>((bits << 13) + (exponent_shift << 23));
  return static_cast<uint32_t>(stored) == bits ? magnitude : -magnitude;
}

template <typename To, typename Number>
To convert(Number value) {
  if constexpr (std::is_same_v<To, Bool>) {
    return static_cast<Bool>(value != 0);
  } else if constexpr (std::is_same_v<To, Half>) {
    return to_half(static_cast<float>(value));
  } else if constexpr (std::is_same_v<To, BFloat16>) {
    return to_bfloat16(static_cast<float>(value));
  } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<Number>) {
    // Any result is right for NaN and for a number beyond the dtype's range.
    return value >= -0x1p63 && value < 0x1p63 ? static_cast<To>(static_cast<int64_t>(value)) : To{};
  } else {
    return static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): int8 is a number.
  }
}

template <typename To, typename From>
void convert_row(char* to, int64_t to_step, const char* from, int64_t from_step, int64_t count) {
#pragma clang loop vectorize(disable) unroll(disable)  // there are 100 of these to compile
  for (int64_t i = 0; i < count; ++i) {
    From stored;
    std::memcpy(&stored, from + i * from_step * int64_t{sizeof(From)}, sizeof(From));
    const To result = convert<To>(number(stored));
    std::memcpy(to + i * to_step * int64_t{sizeof(To)}, &result, sizeof(To));
  }
}

template <int64_t kBytes>
void move_row(char* to, int64_t to_step, const char* from, int64_t from_step, int64_t count) {
  if (to_step == 1 && from_step == 1) {
    std::memcpy(to, from, count * kBytes);
  } else if (kBytes == 1 && to_step == 1 && from_step == 0) {
    std::memset(to, *from, count);
  } else {
    for (int64_t i = 0; i < count; ++i) {
      std::memcpy(to + i * to_step * kBytes, from + i * from_step * kBytes, kBytes);
    }
  }
}

template <typename Use>
CopyRow with_type(int32_t dtype, Use use) {
  switch (dtype) {
    case STRIDEWISE_BOOL:
      return use(Bool{});
    case STRIDEWISE_UINT8:
      return use(uint8_t{});
    case STRIDEWISE_INT8:
      return use(int8_t{});
    case STRIDEWISE_INT16:
      return use(int16_t{});
    case STRIDEWISE_INT32:
      return use(int32_t{});
    case STRIDEWISE_INT64:
      return use(int64_t{});
    case STRIDEWISE_FLOAT16:
      return use(Half{});
    case STRIDEWISE_BFLOAT16:
      return use(BFloat16{});
    case STRIDEWISE_FLOAT32:
      return use(float{});
    case STRIDEWISE_FLOAT64:
      return use(double{});
    default:
      throw std::invalid_argument("this dtype is not converted");
  }
}

}  // namespace

CopyRow pick_row(const View& to, const View& from) {
  if (to.dtype == from.dtype) {
    return with_width(to.element_bytes, []<int64_t kBytes>() { return &move_row<kBytes>; });
  }
  return with_type(to.dtype, [&]<typename To>(To) {
    return with_type(from.dtype, []<typename From>(From) { return &convert_row<To, From>; });
  });
}

}  // namespace rare

#include "convert/lines.h"

#include <cstring>
#include <limits>
#include <type_traits>

#include "convert/narrow_float.h"
#include "convert/promotion.h"

namespace stridewise::internal {
namespace {

// Towards zero. C++ leaves the rest undefined; here NaN is 0, and other numbers stop at the limits.
template <typename Integer, typename Real>
Integer truncate(Real number) {
  using Limits = std::numeric_limits<Integer>;
  constexpr auto kLowest = static_cast<Real>(Limits::min());
  constexpr auto kPastHighest = static_cast<Real>(power_of_two(Limits::digits));
  // NaN fails both comparisons.
  const Real above = number > kLowest ? number : number <= kLowest ? kLowest : 0;
  const bool too_high = above >= kPastHighest;
  const auto integer = static_cast<Integer>(too_high ? 0 : above);
  return too_high ? Limits::max() : integer;
}

template <typename To, typename From>
To convert_number(From number) {
  if constexpr (NarrowFloat<From>) {
    return widen(number);
  } else if constexpr (NarrowFloat<To>) {
    return round_to<To>(number);
  } else if constexpr (std::is_same_v<To, bool>) {
    return number != 0;
  } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    return truncate<To>(number);
#if defined(__aarch64__) && defined(__clang__)
  } else if constexpr (std::is_same_v<To, float> && std::is_integral_v<From> && sizeof(From) == 8) {
    // This keeps it scalar: clang's vector code goes through double, and so rounds twice.
    auto rounded = static_cast<float>(number);
    asm("" : "+w"(rounded));
    return rounded;
#endif
  } else {
    return static_cast<To>(number);
  }
}

template <typename To, typename From>
void convert_line(std::byte* __restrict to, const std::byte* __restrict from, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    // A byte other than 0 or 1 is no C++ bool, yet a tensor can hold it.
    std::conditional_t<std::is_same_v<From, bool>, uint8_t, From> stored;
    std::memcpy(&stored, from + i * sizeof stored, sizeof stored);
    const To result = convert_number<To>(static_cast<From>(stored));
    std::memcpy(to + i * sizeof result, &result, sizeof result);
  }
}

template <typename Hub, typename... Others>
LineConverter find_at_hub(ScalarType to, ScalarType from) {
  LineConverter found = nullptr;
  if (from == kScalarTypeOf<Hub>) {
    ((found = to == kScalarTypeOf<Others> ? convert_line<Others, Hub> : found), ...);
  } else if (to == kScalarTypeOf<Hub>) {
    ((found = from == kScalarTypeOf<Others> ? convert_line<Hub, Others> : found), ...);
  }
  return found;
}

template <typename Hub, typename... Others>
LineConverter find_with_integers(ScalarType to, ScalarType from) {
  return find_at_hub<Hub, Others..., bool, uint8_t, int8_t, uint16_t, int16_t, uint32_t, int32_t,
                     uint64_t, int64_t>(to, from);
}

}  // namespace

LineConverter VectorConverters::find(ScalarType to, ScalarType from) const {
  using enum ScalarType;
  if (from == Float)
    return to == Half ? float_to_half : to == BFloat16 ? float_to_bfloat16 : nullptr;
  if (to == Float)
    return from == Half ? half_to_float : from == BFloat16 ? bfloat16_to_float : nullptr;
  return nullptr;
}

LineConverter find_line_converter(ScalarType to, ScalarType from) {
  if (to == ScalarType::Float || from == ScalarType::Float) {
    return find_with_integers<float, float, double, Half, BFloat16, Float8_e5m2, Float8_e4m3fn,
                              Float8_e5m2fnuz, Float8_e4m3fnuz>(to, from);
  }
  if (to == ScalarType::Double || from == ScalarType::Double) {
    return find_with_integers<double, double>(to, from);
  }
  // Masks and pixels would be many times slower by way of Long.
  for (const auto find :
       {find_with_integers<int64_t>, find_with_integers<int32_t>, find_with_integers<bool>}) {
    if (const LineConverter found = find(to, from)) return found;
  }
  return nullptr;
}

ScalarType hub(ScalarType to, ScalarType from) {
  // PyTorch too reaches a narrow float through float, and so rounds twice.
  const bool floating = category(to) == Category::Floating || category(from) == Category::Floating;
  return floating ? ScalarType::Float : ScalarType::Long;
}

}  // namespace stridewise::internal

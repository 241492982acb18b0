// The formulas on vectors, and the dtypes for which each has a loop.
// Included once for each instruction set, by vector_loops.cpp.

#include "elementwise/loops.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

constexpr size_t count_inputs(Formula formula) {
  using enum Formula;
  if (formula == Negate || formula == Absolute || formula == Cube) return 1;
  return formula == AddScaled || formula == Clamp || formula == Select ? 3 : 2;
}

template <typename T>
consteval bool has_vector_loop(Formula formula) {
  using enum Formula;
  const bool is_logic = formula == And || formula == Or || formula == Xor;
  if (std::is_same_v<T, bool>) return is_logic || gives_bools(formula);
  if (formula == DivideTruncating || formula == DivideFlooring || formula == Power) return false;
  if (formula == ShiftLeft || formula == ShiftRight || formula == Select) return false;
  if (!std::is_integral_v<T>) return !is_logic;
  if (formula == Cube) return false;
  if (formula == Multiply || formula == AddScaled) return sizeof(T) <= 4;
  return formula != Divide;
}

// x86 has no instruction that multiplies bytes, so the even and the odd ones are multiplied as 16
// bits.
template <typename V>
HWY_INLINE V product(V a, V b) {
  if constexpr (sizeof(hn::TFromV<V>) == 1) {
    const hn::Repartition<uint16_t, hn::DFromV<V>> d;
    const auto low = hn::Set(d, 0xFF);
    const auto pairs = hn::BitCast(d, a);
    const auto even = hn::And(hn::Mul(pairs, hn::BitCast(d, b)), low);
    const auto odd = hn::Mul(hn::AndNot(low, pairs), hn::ShiftRight<8>(hn::BitCast(d, b)));
    return hn::BitCast(hn::DFromV<V>(), hn::Or(even, odd));
  } else {
    return hn::Mul(a, b);
  }
}

// Gives a vector, or a mask for a formula that gives bools.
template <Formula F, typename V>
HWY_INLINE auto apply(V a, [[maybe_unused]] V b, [[maybe_unused]] V c) {
  using enum Formula;
  [[maybe_unused]] constexpr bool kIsFloat = hwy::IsFloat<hn::TFromV<V>>();
  [[maybe_unused]] constexpr bool kIsSigned = hwy::IsSigned<hn::TFromV<V>>();
  if constexpr (F == Negate && kIsSigned) return hn::Neg(a);
  if constexpr (F == Negate && !kIsSigned) return hn::Sub(hn::Zero(hn::DFromV<V>()), a);
  if constexpr (F == Absolute && kIsSigned) return hn::Abs(a);
  if constexpr (F == Absolute && !kIsSigned) return a;
  if constexpr (F == Cube) return hn::Mul(hn::Mul(a, a), a);
  if constexpr (F == Add) return hn::Add(a, b);
  if constexpr (F == Subtract) return hn::Sub(a, b);
  if constexpr (F == AddScaled && kIsFloat) return hn::MulAdd(b, c, a);
  if constexpr (F == AddScaled && !kIsFloat) return hn::Add(a, product(b, c));
  if constexpr (F == Multiply) return product(a, b);
  if constexpr (F == Divide) return hn::Div(a, b);
  if constexpr (F == Minimum) return keeping_nans(hn::Min(b, a), a, b);
  if constexpr (F == Maximum) return keeping_nans(hn::Max(b, a), a, b);
  if constexpr (F == Clamp) return keeping_nans(hn::Min(c, hn::Max(b, a)), a, b, c);
  if constexpr (F == And) return hn::And(a, b);
  if constexpr (F == Or) return hn::Or(a, b);
  if constexpr (F == Xor) return hn::Xor(a, b);
  if constexpr (F == Equal) return hn::Eq(a, b);
  if constexpr (F == NotEqual) return hn::Not(hn::Eq(a, b));
  if constexpr (F == Less) return hn::Lt(a, b);
  if constexpr (F == LessOrEqual && kIsFloat) return hn::Le(a, b);
  if constexpr (F == LessOrEqual && !kIsFloat) return hn::Not(hn::Lt(b, a));
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

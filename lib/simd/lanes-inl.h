// Whole vectors of each dtype, in the type of lane that its arithmetic uses.
// Included once for each instruction set.

#include "convert/narrow_float.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

template <typename Stored>
struct Lanes {
  static constexpr Index kCount = kVectorBytes / Index{sizeof(Stored)};
  using D = hn::FixedTag<Stored, size_t{kCount}>;
  using V = hn::Vec<D>;

  static HWY_INLINE V get(const std::byte* from) { return load(D(), from); }
  static HWY_INLINE void put(V vector, std::byte* to) { store(vector, to); }
};

// Any byte but 0 is read as 1.
template <>
struct Lanes<bool> : Lanes<uint8_t> {
  static HWY_INLINE V get(const std::byte* from) {
    return hn::Min(load(D(), from), hn::Set(D(), 1));
  }
};

#if STRIDEWISE_TARGET_HAS_HALVES

template <>
struct Lanes<Half> : Lanes<float> {
  using Halves = hn::Rebind<hwy::float16_t, D>;

  static HWY_INLINE V get(const std::byte* from) {
    V floats = hn::PromoteTo(D(), hn::BitCast(Halves(), load(hn::Rebind<uint16_t, D>(), from)));
#if HWY_ARCH_X86 && defined(__clang__)
    // If clang saw that these were halves it would compare them as such, one lane at a time.
    asm("" : "+v"(floats.raw));
#endif
    return floats;
  }
  static HWY_INLINE void put(V vector, std::byte* to) { store(hn::DemoteTo(Halves(), vector), to); }
};

template <>
struct Lanes<BFloat16> : Lanes<float> {
  using Codes = hn::Rebind<uint16_t, D>;
  using Words = hn::RebindToSigned<D>;

  static HWY_INLINE V get(const std::byte* from) {
    return hn::BitCast(D(), hn::ShiftLeft<16>(hn::PromoteTo(Words(), load(Codes(), from))));
  }
  static HWY_INLINE void put(V vector, std::byte* to) {
    const hn::RebindToUnsigned<D> d;
    // Rounding could carry a NaN's payload into another number.
    const auto bits = hn::IfThenElse(hn::RebindMask(d, hn::IsNaN(vector)), hn::Set(d, kFloatNan),
                                     hn::BitCast(d, vector));
    const auto odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(d, 1));
    const auto rounded = hn::ShiftRight<16>(hn::Add(hn::Add(bits, odd), hn::Set(d, 0x7FFF)));
    store(hn::DemoteTo(Codes(), hn::BitCast(Words(), rounded)), to);
  }
};

#endif

// `extreme`, but NaN in each lane where an operand is. A float whose bits are all set is one.
// `second` was the second operand of each Min and Max, whose NaN x86 keeps by itself.
template <typename V, typename... More>
HWY_INLINE V keeping_nans(V extreme, [[maybe_unused]] V second, [[maybe_unused]] V first,
                          [[maybe_unused]] More... more) {
  if constexpr (hwy::IsFloat<hn::TFromV<V>>()) {
    auto nans = hn::IsNaN(first);
    ((nans = hn::Or(nans, hn::IsNaN(more))), ...);
    if constexpr (!HWY_ARCH_X86) nans = hn::Or(nans, hn::IsNaN(second));
    return hn::Or(extreme, hn::VecFromMask(hn::DFromV<V>(), nans));
  } else {
    return extreme;
  }
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

// Converts between float and the 16-bit floats in vectors. Only NaNs differ from narrow_float.h.
// Included once for each instruction set, by copy/vector/backends.cpp.

#include "convert/lines.h"
#include "convert/narrow_float.h"

// Elsewhere Highway emulates Half, and does not round it.
#if HWY_TARGET <= HWY_AVX2 || HWY_ARCH_ARM_A64

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

constexpr size_t kFloatLanes = kVectorBytes / sizeof(float);
constexpr hn::FixedTag<float, kFloatLanes> kFloats;
constexpr hn::FixedTag<int32_t, kFloatLanes> kWords;
constexpr hn::FixedTag<hwy::float16_t, kFloatLanes> kHalves;
constexpr hn::FixedTag<uint16_t, kFloatLanes> kCodes;

HWY_INLINE void float_to_half(std::byte* to, const std::byte* from) {
  store(hn::DemoteTo(kHalves, load(kFloats, from)), to);
}

HWY_INLINE void half_to_float(std::byte* to, const std::byte* from) {
  store(hn::PromoteTo(kFloats, hn::BitCast(kHalves, load(kCodes, from))), to);
}

HWY_INLINE void float_to_bfloat16(std::byte* to, const std::byte* from) {
  const hn::RebindToUnsigned<decltype(kWords)> d;
  const auto numbers = load(kFloats, from);
  // Rounding could carry a NaN's payload into another number.
  const auto bits = hn::IfThenElse(hn::RebindMask(d, hn::IsNaN(numbers)), hn::Set(d, kFloatNan),
                                   hn::BitCast(d, numbers));
  const auto odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(d, 1));
  const auto rounded = hn::ShiftRight<16>(hn::Add(hn::Add(bits, odd), hn::Set(d, 0x7FFF)));
  store(hn::DemoteTo(kCodes, hn::BitCast(kWords, rounded)), to);
}

HWY_INLINE void bfloat16_to_float(std::byte* to, const std::byte* from) {
  store(hn::ShiftLeft<16>(hn::PromoteTo(kWords, load(kCodes, from))), to);
}

// The last vector goes back over the one before, so that it is whole.
template <auto Convert, size_t ToBytes, size_t FromBytes>
void convert_vectors(std::byte* to, const std::byte* from, size_t count) {
  const size_t last = count - kFloatLanes;
  for (size_t at = 0; at < last; at += kFloatLanes)
    Convert(to + at * ToBytes, from + at * FromBytes);
  Convert(to + last * ToBytes, from + last * FromBytes);
}

static_assert(kFloatLanes <= VectorConverters::kShortestLine);
constexpr VectorConverters kConverters{
    convert_vectors<float_to_half, 2, 4>, convert_vectors<half_to_float, 4, 2>,
    convert_vectors<float_to_bfloat16, 2, 4>, convert_vectors<bfloat16_to_float, 4, 2>};
constexpr const VectorConverters* kVectorConverters = &kConverters;

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#else

namespace stridewise::internal::HWY_NAMESPACE {
constexpr const VectorConverters* kVectorConverters = nullptr;
}  // namespace stridewise::internal::HWY_NAMESPACE

#endif

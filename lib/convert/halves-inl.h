// Converts between float and the 16-bit floats in vectors. Only NaNs differ from narrow_float.h.
// Included once for each instruction set, by copy/vector/backends.cpp.

#include "convert/lines.h"

#if STRIDEWISE_TARGET_HAS_HALVES

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

// The last vector goes back over the one before, so that it is whole.
template <typename To, typename From>
void convert_vectors(std::byte* to, const std::byte* from, size_t count) {
  constexpr auto kLanes = size_t{Lanes<float>::kCount};
  static_assert(kLanes <= VectorConverters::kShortestLine);
  const size_t last = count - kLanes;
  for (size_t at = 0; at < last; at += kLanes)
    Lanes<To>::put(Lanes<From>::get(from + at * sizeof(From)), to + at * sizeof(To));
  Lanes<To>::put(Lanes<From>::get(from + last * sizeof(From)), to + last * sizeof(To));
}

constexpr VectorConverters kConverters{convert_vectors<Half, float>, convert_vectors<float, Half>,
                                       convert_vectors<BFloat16, float>,
                                       convert_vectors<float, BFloat16>};
constexpr const VectorConverters* kVectorConverters = &kConverters;

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#else

namespace stridewise::internal::HWY_NAMESPACE {
constexpr const VectorConverters* kVectorConverters = nullptr;
}  // namespace stridewise::internal::HWY_NAMESPACE

#endif

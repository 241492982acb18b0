// Loads, stores and prefetches at any alignment.
// Included once for each instruction set.

#include <cstring>

#include "copy/plan/tiling.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr Index kVectorBytes = HWY_MAX_BYTES;

// Far enough for a line to arrive from memory before it is needed, and near enough to stay in L1.
constexpr Index kPrefetchBytes = 1024;

template <Index Bytes>
using Unsigned = hwy::UnsignedFromSize<size_t{Bytes}>;

// Describes a vector of `Bytes` in lanes of `LaneBytes`.
template <Index Bytes, Index LaneBytes = 1>
using Tag = hn::FixedTag<Unsigned<LaneBytes>, size_t{Bytes / LaneBytes}>;

template <typename D>
HWY_INLINE hn::Vec<D> load(D d, const std::byte* from) {
  return hn::BitCast(
      d, hn::LoadU(hn::Repartition<uint8_t, D>(), reinterpret_cast<const uint8_t*>(from)));
}

template <typename V>
HWY_INLINE void store(V vector, std::byte* to) {
  const hn::Repartition<uint8_t, hn::DFromV<V>> bytes;
  hn::StoreU(hn::BitCast(bytes, vector), bytes, reinterpret_cast<uint8_t*>(to));
}

// A vector filled with copies of the `Bytes` at `from`.
template <Index Bytes, typename D>
HWY_INLINE hn::Vec<D> load_repeated(D d, const std::byte* from) {
  if constexpr (Bytes == 16) {
    return hn::BitCast(
        d, hn::LoadDup128(hn::Repartition<uint8_t, D>(), reinterpret_cast<const uint8_t*>(from)));
  } else {
    Unsigned<Bytes> lane;
    std::memcpy(&lane, from, Bytes);
    return hn::BitCast(d, hn::Set(hn::Repartition<Unsigned<Bytes>, D>(), lane));
  }
}

// A place that is only ever prefetched. Unlike a pointer, it may leave the tensor, and even wrap.
class Hint {
 public:
  HWY_INLINE explicit Hint(const std::byte* place) : address_(reinterpret_cast<uintptr_t>(place)) {}

  HWY_INLINE Hint operator+(Index bytes) const {
    Hint sum = *this;
    static_cast<void>(__builtin_add_overflow(address_, bytes, &sum.address_));
    return sum;
  }

  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  HWY_INLINE void fetch() const { __builtin_prefetch(reinterpret_cast<const void*>(address_)); }

 private:
  uintptr_t address_;
};

// Asks for the line `ahead` bytes past `place`.
HWY_INLINE void prefetch(const std::byte* place, Index ahead) { (Hint(place) + ahead).fetch(); }

// The bytes from `place` to the start of the next cache line: 1 to a whole line.
HWY_INLINE Index bytes_to_next_line(const std::byte* place) {
  return kCacheLineBytes - static_cast<Index>(reinterpret_cast<uintptr_t>(place) % kCacheLineBytes);
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

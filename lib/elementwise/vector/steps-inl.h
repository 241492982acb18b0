// One step along a line: a few vectors of results.
// Included once for each instruction set, by vector_loops.cpp.

#include "elementwise/loops.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

// Where a step's elements are.
struct Places {
  std::byte* out;
  const std::byte* a;
  const std::byte* b;
  const std::byte* c;
};

template <Formula F, typename T>
HWY_INLINE auto apply_to_vector(const Places& at, Index vector) {
  const Index offset = vector * Lanes<T>::kCount * Index{sizeof(T)};
  const auto a = Lanes<T>::get(at.a + offset);
  const auto b = count_inputs(F) > 1 ? Lanes<T>::get(at.b + offset) : a;
  return apply<F>(a, b, count_inputs(F) > 2 ? Lanes<T>::get(at.c + offset) : a);
}

// A cache line of lanes, in every instruction set.
constexpr Index kVectorsPerStep = kCacheLineBytes / kVectorBytes;

template <Formula F, typename T>
struct ArithmeticStep {
  static constexpr Index kCount = kVectorsPerStep * Lanes<T>::kCount;
  static constexpr Index kOutBytes = sizeof(T);
  static constexpr Index kFirstBytes = sizeof(T);

  static HWY_INLINE void run(const Places& at) {
    STRIDEWISE_UNROLL
    for (Index i = 0; i < kVectorsPerStep; ++i)
      Lanes<T>::put(apply_to_vector<F, T>(at, i), at.out + i * Lanes<T>::kCount * kOutBytes);
  }
};

// One whole vector of bools.
template <Formula F, typename T>
struct ComparisonStep {
  static constexpr Index kCount = kVectorBytes;
  static constexpr Index kOutBytes = 1;
  static constexpr Index kFirstBytes = sizeof(T);

  static HWY_INLINE void run(const Places& at) {
    const Tag<kVectorBytes> d;
    if constexpr (HWY_ARCH_ARM || kVectors == 1) {
      store(hn::And(narrowed<kVectors>(at, 0), hn::Set(d, 1)), at.out);
    } else if constexpr (kVectors == 4 && kVectorBytes < kCacheLineBytes) {
      store(woven_and_sorted(at), at.out);
    } else {
      // x86 has no cheap narrowing across a wide vector, and a cheap way from masks to bits.
      uint64_t bits = 0;
      STRIDEWISE_UNROLL
      for (Index i = 0; i < kVectors; ++i) {
        uint64_t own = 0;
        hn::StoreMaskBits(typename Lanes<T>::D(), apply_to_vector<F, T>(at, i),
                          reinterpret_cast<uint8_t*>(&own));
        bits |= own << (i * Lanes<T>::kCount);
      }
      const auto truths = hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&bits));
      store(hn::IfThenElseZero(truths, hn::Set(d, 1)), at.out);
    }
  }

 private:
  static constexpr Index kVectors = kCount / Lanes<T>::kCount;

  // Each word takes a bool from each of four vectors, and two shuffles then put them in order.
  static HWY_INLINE auto woven_and_sorted(const Places& at) {
    const Tag<kVectorBytes> d;
    const Tag<kVectorBytes, 2> halves;
    const auto even = hn::OddEven(hn::BitCast(halves, narrowed<1>(at, 2)),
                                  hn::BitCast(halves, narrowed<1>(at, 0)));
    const auto odd = hn::OddEven(hn::BitCast(halves, narrowed<1>(at, 3)),
                                 hn::BitCast(halves, narrowed<1>(at, 1)));
    const auto woven =
        hn::Or(hn::And(even, hn::Set(halves, 0x1)), hn::And(odd, hn::Set(halves, 0x100)));
    alignas(16) static constexpr uint8_t kByVector[] = {0, 4, 8,  12, 1, 5, 9,  13,
                                                        2, 6, 10, 14, 3, 7, 11, 15};
    const auto sorted = hn::TableLookupBytes(hn::BitCast(d, woven), hn::LoadDup128(d, kByVector));
    if constexpr (kVectorBytes == kTileBytes) {
      return sorted;
    } else {
      static constexpr int32_t kByLane[] = {0, 4, 1, 5, 2, 6, 3, 7};
      const hn::Repartition<int32_t, Tag<kVectorBytes>> words;
      return hn::TableLookupLanes(hn::BitCast(words, sorted), hn::SetTableIndices(words, kByLane));
    }
  }

  // The masks of so many vectors, as one.
  template <Index Vectors>
  static HWY_INLINE auto narrowed(const Places& at, Index first) {
    const Tag<kVectorBytes, kVectors / Vectors> d;
    if constexpr (Vectors == 1) {
      const typename Lanes<T>::D own;
      return hn::BitCast(d, hn::VecFromMask(own, apply_to_vector<F, T>(at, first)));
    } else {
      return hn::ConcatEven(d, hn::BitCast(d, narrowed<Vectors / 2>(at, first + Vectors / 2)),
                            hn::BitCast(d, narrowed<Vectors / 2>(at, first)));
    }
  }
};

template <typename Bits>
struct SelectionStep {
  static constexpr Index kCount = kVectorsPerStep * Lanes<Bits>::kCount;
  static constexpr Index kOutBytes = sizeof(Bits);
  static constexpr Index kFirstBytes = 1;

  static HWY_INLINE void run(const Places& at) {
    STRIDEWISE_UNROLL
    for (Index i = 0; i < kVectorsPerStep; ++i) {
      const auto is_false = hn::Eq(widened(at.a + i * Lanes<Bits>::kCount), hn::Zero(D()));
      const Index offset = i * kVectorBytes;
      store(hn::IfThenElse(is_false, load(D(), at.c + offset), load(D(), at.b + offset)),
            at.out + offset);
    }
  }

 private:
  using D = Lanes<Bits>::D;

  static HWY_INLINE hn::Vec<D> widened(const std::byte* conditions) {
    const auto bytes = load(hn::Rebind<uint8_t, D>(), conditions);
    if constexpr (sizeof(Bits) == 1) {
      return bytes;
    } else if constexpr (sizeof(Bits) == 8) {
      return hn::PromoteTo(D(), hn::PromoteTo(hn::Rebind<uint32_t, D>(), bytes));
    } else {
      return hn::PromoteTo(D(), bytes);
    }
  }
};

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

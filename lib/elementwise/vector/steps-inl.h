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
  static constexpr Index kOtherBytes = sizeof(T);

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
  static constexpr Index kOtherBytes = sizeof(T);

  static HWY_INLINE void run(const Places& at) {
    const Tag<kVectorBytes> d;
    if constexpr (HWY_ARCH_ARM || kVectors == 1 ||
                  (kVectors == 2 && kVectorBytes < kCacheLineBytes)) {
      store(hn::And(narrowed<kVectors>(at, 0), hn::Set(d, 1)), at.out);
    } else if constexpr (kVectorBytes < kCacheLineBytes) {
      store(sorted(woven(at)), at.out);
    } else {
      // The masks of AVX-512 are bits already.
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

  using Bytes = hn::Vec<Tag<kVectorBytes>>;

  // x86 has no cheap narrowing across a wide vector. So each lane takes a bool from each vector in
  // turn, by blends, and shuffles then put them in order.
  static HWY_INLINE Bytes woven(const Places& at) {
    const Tag<kVectorBytes, 2> halves;
    const Tag<kVectorBytes, 4> words;
    const auto masks = [&](Index i) HWY_ATTR {
      auto own = hn::BitCast(words, narrowed<1>(at, i));
      if constexpr (kVectors == 8)
        own = hn::OddEven(hn::BitCast(words, narrowed<1>(at, i + 4)), own);
      return hn::BitCast(halves, own);
    };
    const auto even = hn::And(hn::OddEven(masks(2), masks(0)), hn::Set(halves, 0x1));
    const auto odd = hn::And(hn::OddEven(masks(3), masks(1)), hn::Set(halves, 0x100));
    return hn::BitCast(Tag<kVectorBytes>(), hn::Or(even, odd));
  }

  static HWY_INLINE Bytes sorted(Bytes bools) {
    const Tag<kVectorBytes> d;
    alignas(16) static constexpr uint8_t kFours[] = {0, 4, 8,  12, 1, 5, 9,  13,
                                                     2, 6, 10, 14, 3, 7, 11, 15};
    alignas(16) static constexpr uint8_t kTwos[] = {0, 8,  1, 9,  2, 10, 3, 11,
                                                    4, 12, 5, 13, 6, 14, 7, 15};
    if constexpr (kVectorBytes == kTileBytes) {
      return hn::TableLookupBytes(bools, hn::Load(d, kVectors == 8 ? kTwos : kFours));
    } else if constexpr (kVectors == 8) {
      return hn::TableLookupBytes(pick_words(bools, {0, 2, 4, 6, 1, 3, 5, 7}),
                                  hn::LoadDup128(d, kFours));
    } else {
      return pick_words(hn::TableLookupBytes(bools, hn::LoadDup128(d, kFours)),
                        {0, 4, 1, 5, 2, 6, 3, 7});
    }
  }

  static HWY_INLINE Bytes pick_words(Bytes bytes, const std::array<int32_t, 8>& picks) {
    const hn::Repartition<int32_t, hn::DFromV<Bytes>> words;
    const auto indices = hn::SetTableIndices(words, picks.data());
    return hn::BitCast(hn::DFromV<Bytes>(),
                       hn::TableLookupLanes(hn::BitCast(words, bytes), indices));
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
struct CopyStep {
  static constexpr Index kCount = kVectorsPerStep * Lanes<Bits>::kCount;
  static constexpr Index kOutBytes = sizeof(Bits);
  static constexpr Index kFirstBytes = sizeof(Bits);
  static constexpr Index kOtherBytes = sizeof(Bits);

  static HWY_INLINE void run(const Places& at) {
    STRIDEWISE_UNROLL
    for (Index offset = 0; offset < kCacheLineBytes; offset += kVectorBytes)
      store(load(Tag<kVectorBytes>(), at.a + offset), at.out + offset);
  }
};

template <typename Bits>
struct SelectionStep {
  static constexpr Index kCount = kVectorsPerStep * Lanes<Bits>::kCount;
  static constexpr Index kOutBytes = sizeof(Bits);
  static constexpr Index kFirstBytes = 1;
  static constexpr Index kOtherBytes = sizeof(Bits);

  static HWY_INLINE void run(const Places& at) {
    hn::Mask<D> are_false[size_t{kVectorsPerStep}];
    STRIDEWISE_UNROLL
    for (Index i = 0; i < kVectorsPerStep; ++i)
      are_false[i] = falsehoods(at.a, i * Lanes<Bits>::kCount);
    STRIDEWISE_UNROLL
    for (Index i = 0; i < kVectorsPerStep; ++i) {
      const Index offset = i * kVectorBytes;
      store(hn::IfThenElse(are_false[i], load(D(), at.c + offset), load(D(), at.b + offset)),
            at.out + offset);
    }
  }

 private:
  using D = Lanes<Bits>::D;

  // So many conditions are loaded and compared at once.
  static constexpr Index kShared = std::min(kCount, kTileBytes);

  // Which of those each byte of a step's results depends on.
  static consteval auto list_owners() {
    std::array<uint8_t, size_t{kCacheLineBytes}> owners{};
    for (size_t at = 0; at < owners.size(); ++at)
      owners[at] = static_cast<uint8_t>(at / sizeof(Bits) % size_t{kShared});
    return owners;
  }

  // For one vector, from the condition at `first` on. Where a step has several vectors, a shuffle
  // for each is cheaper than widening and comparing.
  static HWY_INLINE hn::Mask<D> falsehoods(const std::byte* conditions, Index first) {
    const Tag<kVectorBytes> d;
    if constexpr (sizeof(Bits) == 1) {
      return hn::Eq(load(d, conditions + first), hn::Zero(d));
    } else if constexpr (kVectorsPerStep == 1) {
      const hn::Rebind<Unsigned<std::min<Index>(kOutBytes, 4)>, D> wider;
      const auto wide = hn::PromoteTo(wider, load(hn::Rebind<uint8_t, D>(), conditions));
      if constexpr (sizeof(Bits) == 8)
        return hn::Eq(hn::PromoteTo(D(), wide), hn::Zero(D()));
      else
        return hn::Eq(wide, hn::Zero(D()));
    } else {
      alignas(kVectorBytes) static constexpr auto kOwners = list_owners();
      const auto some = load_repeated<kShared>(d, conditions + first / kShared * kShared);
      const auto spread = hn::TableLookupBytes(hn::VecFromMask(d, hn::Eq(some, hn::Zero(d))),
                                               hn::Load(d, kOwners.data() + first * kOutBytes));
      return hn::MaskFromVec(hn::BitCast(D(), spread));
    }
  }
};

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

// Copies of one run, at any alignment, which the strategies share.
// Included once for each instruction set, by backends.cpp.

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>

#include "copy/plan/plan.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

// `Bytes` is a power of two.
template <Index Bytes>
HWY_INLINE void move(std::byte* to, const std::byte* from) {
  if constexpr (Bytes < 16) {
    std::memcpy(to, from, Bytes);
  } else if constexpr (Bytes <= kVectorBytes) {
    store(load(Tag<Bytes>(), from), to);
  } else {
    move<Bytes / 2>(to, from);
    move<Bytes / 2>(to + Bytes / 2, from + Bytes / 2);
  }
}

// Copies a run of exactly `Bytes`.
template <Index Bytes>
struct ExactRun {
  static constexpr bool kIsTiny = Bytes <= 8;
  static constexpr Index kSpillingMoveBytes = 0;
  static constexpr Index length(Index /*bytes*/) { return Bytes; }
  static HWY_INLINE void copy(std::byte* to, const std::byte* from, Index /*bytes*/) {
    move<Bytes>(to, from);
  }
};

// Copies a run of `Bytes` to twice that, as two moves that overlap.
template <Index Bytes>
struct ShortRun {
  static constexpr bool kIsTiny = Bytes <= 2;
  // One move that covers the run and part of the next, or 0 if there is none.
  static constexpr Index kSpillingMoveBytes = Bytes <= 16 ? 2 * Bytes : 0;
  static constexpr Index length(Index bytes) { return bytes; }
  static HWY_INLINE void copy(std::byte* to, const std::byte* from, Index bytes) {
    move<Bytes>(to, from);
    move<Bytes>(to + (bytes - Bytes), from + (bytes - Bytes));
  }
};

// Copies a run of more than two cache lines. All stores but the first and last are aligned.
struct LongRun {
  static constexpr bool kIsTiny = false;
  static constexpr Index kSpillingMoveBytes = 0;
  static constexpr Index length(Index bytes) { return bytes; }
  static HWY_INLINE void copy(std::byte* to, const std::byte* from, Index bytes) {
    move<kCacheLineBytes>(to, from);
    const Index last = bytes - kCacheLineBytes;
    for (Index at = bytes_to_next_line(to); at < last; at += kCacheLineBytes) {
      move<kCacheLineBytes>(to + at, from + at);
    }
    move<kCacheLineBytes>(to + last, from + last);
  }
};

// `Job<Run>::run`, where `Run` is the one of the types above that copies runs of `bytes`.
template <template <typename> typename Job>
auto job_for_run(Index bytes) {
  switch (bytes) {
    case 1:
      return Job<ExactRun<1>>::run;
    case 2:
      return Job<ExactRun<2>>::run;
    case 4:
      return Job<ExactRun<4>>::run;
    case 8:
      return Job<ExactRun<8>>::run;
    case 16:
      return Job<ExactRun<16>>::run;
    case 32:
      return Job<ExactRun<32>>::run;
    case 64:
      return Job<ExactRun<64>>::run;
    default:
      break;
  }
  if (bytes < 4) return Job<ShortRun<2>>::run;
  if (bytes < 8) return Job<ShortRun<4>>::run;
  if (bytes < 16) return Job<ShortRun<8>>::run;
  if (bytes < 32) return Job<ShortRun<16>>::run;
  if (bytes < 64) return Job<ShortRun<32>>::run;
  if (bytes <= 128) return Job<ShortRun<64>>::run;
  return Job<LongRun>::run;
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

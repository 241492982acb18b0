// Compiles the vector strategies once for each instruction set, and finds those that the CPU has.

#include <algorithm>
#include <atomic>

#include "copy/backend.h"
#include "simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "copy/vector/backends.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

#if STRIDEWISE_TARGET_HAS_VECTORS

#include "simd/bytes-inl.h"
#include "simd/lanes-inl.h"
// What the strategies share.
#include "copy/vector/cover-inl.h"
#include "copy/vector/moves-inl.h"
#include "copy/vector/tiles-inl.h"
#include "copy/vector/weaves-inl.h"
// The strategies and the conversions, which stand on those.
#include "convert/halves-inl.h"
#include "copy/vector/fill-inl.h"
#include "copy/vector/indices-inl.h"
#include "copy/vector/interleave-inl.h"
#include "copy/vector/join-inl.h"
#include "copy/vector/rows-inl.h"
#include "copy/vector/shuffle-inl.h"
#include "copy/vector/squares-inl.h"
#include "copy/vector/sweep-inl.h"
#include "copy/vector/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

void run(const Problem& problem, const Plan& plan, std::byte* to, const std::byte* from) {
  switch (plan.strategy) {
    case Strategy::Fill:
      return fill(problem, plan, to, from);
    case Strategy::Interleave:
    case Strategy::Deinterleave:
      return interleave(problem, plan, to, from);
    case Strategy::Shuffle:
      return shuffle(problem, plan, to, from);
    case Strategy::Transpose:
      return transpose(problem, plan, to, from);
    case Strategy::Sweep:
      return sweep(problem, plan, to, from);
    case Strategy::Squares:
    case Strategy::Stream:
      return squares(problem, plan, to, from);
    default:
      return rows(problem, plan, to, from);
  }
}

// Baselines store these names, so they do not follow Highway's, which change with its version.
constexpr const char* kName = HWY_ARCH_ARM         ? "neon"
                              : kVectorBytes == 64 ? "avx512"
                              : kVectorBytes == 32 ? "avx2"
                                                   : "ssse3";

constexpr Backend kBackend{kName, HWY_TARGET, run, kVectorConverters, join, count_within};

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace stridewise::internal {
template <>
inline constexpr const Backend* kTableOf<Backend, HWY_TARGET> = &HWY_NAMESPACE::kBackend;
}  // namespace stridewise::internal

#endif

#if HWY_ONCE
namespace stridewise::internal {
namespace {

constexpr auto kCompiled = list_tables<Backend>();
constexpr Backend kScalar{"scalar"};
static_assert(std::ranges::any_of(kCompiled, [](const Backend* each) { return each != nullptr; }),
              "no vector backend was compiled: Stridewise has them for x86 from SSSE3 on, and for "
              "NEON. Enable one, or pass -DSTRIDEWISE_SIMD=OFF for the scalar build");

std::atomic<const Backend*> best{nullptr};

}  // namespace

const Backend* supported_backend(size_t position) {
  // With one instruction set this is a constant, and Highway's library is not needed.
  const int64_t supported = HWY_SUPPORTED_TARGETS;
  for (const Backend* backend : kCompiled) {
    if (backend == nullptr || (supported & backend->target) == 0) continue;
    if (position == 0) return backend;
    --position;
  }
  return position == 0 ? &kScalar : nullptr;
}

const Backend& best_backend() {
  // Threads that race here store the same constant.
  const Backend* backend = best.load(std::memory_order_relaxed);
  if (backend == nullptr) {
    backend = supported_backend(0);
    best.store(backend, std::memory_order_relaxed);
  }
  return *backend;
}

}  // namespace stridewise::internal
#endif

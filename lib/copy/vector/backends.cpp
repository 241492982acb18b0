// Compiles the vector strategies once for each instruction set, and finds those that the CPU has.

// SSE4 adds nothing that these kernels use. Scalable vectors cannot be kept in arrays, and every
// CPU with SVE also has NEON.
#define HWY_DISABLED_TARGETS (HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

#include <atomic>

#include "copy/backend.h"

// Unrolling keeps a tile in registers. Checked builds would rather compile quickly.
#if STRIDEWISE_CHECKED
#define STRIDEWISE_UNROLL HWY_UNROLL(1)
#else
#define STRIDEWISE_UNROLL HWY_UNROLL(16)
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "copy/vector/backends.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

// Emulated vectors are slower than the scalar engine.
#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128

#include "copy/vector/moves-inl.h"
#include "copy/vector/tiles-inl.h"
#include "copy/vector/weaves-inl.h"
// The strategies and the conversions, which stand on those.
#include "convert/halves-inl.h"
#include "copy/vector/fill-inl.h"
#include "copy/vector/interleave-inl.h"
#include "copy/vector/rows-inl.h"
#include "copy/vector/shuffle-inl.h"
#include "copy/vector/squares-inl.h"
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
    case Strategy::Squares:
    case Strategy::Stream:
      return squares(problem, plan, to, from);
    default:
      return rows(problem, plan, to, from);
  }
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

#if HWY_ONCE
namespace stridewise::internal {
namespace {

struct Compiled {
  // Highway's bit for the instruction set, or 0 if it needs none.
  int64_t target;
  Backend backend;
};

constexpr Compiled kCompiled[] = {
#if HWY_TARGETS & HWY_AVX3_DL
    {HWY_AVX3_DL, {"avx512-dl", N_AVX3_DL::run, N_AVX3_DL::kVectorConverters}},
#endif
#if HWY_TARGETS & HWY_AVX3
    {HWY_AVX3, {"avx512", N_AVX3::run, N_AVX3::kVectorConverters}},
#endif
#if HWY_TARGETS & HWY_AVX2
    {HWY_AVX2, {"avx2", N_AVX2::run, N_AVX2::kVectorConverters}},
#endif
#if HWY_TARGETS & HWY_SSSE3
    {HWY_SSSE3, {"ssse3", N_SSSE3::run, N_SSSE3::kVectorConverters}},
#endif
#if HWY_TARGETS & HWY_NEON
    {HWY_NEON, {"neon", N_NEON::run, N_NEON::kVectorConverters}},
#endif
    {0, {"scalar", nullptr, nullptr}},
};

std::atomic<const Backend*> best{nullptr};

}  // namespace

const Backend* supported_backend(size_t position) {
  // With one instruction set this is a constant, and Highway's library is not needed.
  const int64_t supported = HWY_SUPPORTED_TARGETS;
  for (const Compiled& compiled : kCompiled) {
    if ((supported & compiled.target) != compiled.target) continue;
    if (position == 0) return &compiled.backend;
    --position;
  }
  return nullptr;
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

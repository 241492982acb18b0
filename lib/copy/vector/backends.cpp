// Compiles the vector strategies once for each instruction set, and finds those that the CPU has.

// Scalable vectors cannot be kept in arrays, and every CPU with SVE also has NEON.
#define STRIDEWISE_SVE_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)

// SSE4 adds nothing that these kernels use, and nor do the extensions of AVX-512, which have the
// bits below its own. A parent project's choice of targets stands.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS ((HWY_AVX3 - 1) | HWY_SSE4 | STRIDEWISE_SVE_TARGETS)
#endif

// Nor do the extensions of NEON, so the kind that the compiler's flags promise is enough.
#if defined(__ARM_NEON) && !defined(HWY_COMPILE_ONLY_STATIC)
#define HWY_COMPILE_ONLY_STATIC
#endif

#include <array>
#include <atomic>
#include <utility>

#include "copy/backend.h"

#ifndef STRIDEWISE_BACKEND_OF
#define STRIDEWISE_BACKEND_OF
namespace stridewise::internal {
namespace {
// The backend for one of Highway's targets. Each pass over this file that compiles one gives it
// here.
template <int64_t Target>
constexpr Backend kBackendOf{};
}  // namespace
}  // namespace stridewise::internal
#endif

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

// Emulated vectors, and SSE2's emulated byte shuffle, are slower than the scalar engine. The suite
// has not judged these strategies on any other architecture.
#if (HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3) || \
    (HWY_ARCH_ARM && !(HWY_TARGET & (STRIDEWISE_SVE_TARGETS | HWY_EMU128 | HWY_SCALAR)))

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

// Baselines store these names, so they do not follow Highway's, which change with its version.
constexpr const char* kName = HWY_ARCH_ARM         ? "neon"
                              : kVectorBytes == 64 ? "avx512"
                              : kVectorBytes == 32 ? "avx2"
                                                   : "ssse3";

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace stridewise::internal {
namespace {
template <>
constexpr Backend kBackendOf<HWY_TARGET>{HWY_NAMESPACE::kName, HWY_NAMESPACE::run,
                                         HWY_NAMESPACE::kVectorConverters};
}  // namespace
}  // namespace stridewise::internal

#endif

#if HWY_ONCE
namespace stridewise::internal {
namespace {

struct Compiled {
  // Highway's bit for the instruction set, or 0 if it needs none.
  int64_t target;
  Backend backend;
};

// The backends that were compiled above, and then the scalar one. A lower bit is a better target.
template <int... Bit>
consteval auto list_compiled(std::integer_sequence<int, Bit...> /*bits*/) {
  constexpr size_t kCount = ((kBackendOf<int64_t{1} << Bit>.name != nullptr ? 1U : 0U) + ...);
  std::array<Compiled, kCount + 1> list{};
  size_t next = 0;
  for (const Compiled& each : {Compiled{int64_t{1} << Bit, kBackendOf<int64_t{1} << Bit>}...}) {
    if (each.backend.name != nullptr) list[next++] = each;
  }
  list.back() = {0, {"scalar", nullptr, nullptr}};
  return list;
}

constexpr auto kCompiled = list_compiled(std::make_integer_sequence<int, 63>());
static_assert(kCompiled.size() > 1,
              "no vector backend was compiled: Stridewise has them for x86 from SSSE3 on, and for "
              "NEON. Enable one, or pass -DSTRIDEWISE_SIMD=OFF for the scalar build");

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

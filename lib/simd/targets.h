// Which of Highway's instruction sets the vector code is compiled for, and the choice among them.
//
// A file of vector code includes this before Highway, which then passes over it once for each.
#pragma once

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

// Whether the present pass compiles any. Emulated vectors, and SSE2's emulated byte shuffle, are
// slower than the scalar engine. The suite has not judged the code on any other architecture.
#define STRIDEWISE_TARGET_HAS_VECTORS           \
  ((HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3) || \
   (HWY_ARCH_ARM && !(HWY_TARGET & (STRIDEWISE_SVE_TARGETS | HWY_EMU128 | HWY_SCALAR))))

// 32-bit Arm has no exact division, no subnormal numbers and no doubles in its vectors.
#define STRIDEWISE_TARGET_HAS_FLOATS (HWY_ARCH_X86 || HWY_ARCH_ARM_A64)

// Elsewhere Highway emulates Half, and does not round it.
#define STRIDEWISE_TARGET_HAS_HALVES (HWY_TARGET <= HWY_AVX2 || HWY_ARCH_ARM_A64)

#include <stridewise/precondition.h>

#include <array>
#include <cstdint>
#include <utility>

// Unrolling keeps a tile in registers. Checked builds would rather compile quickly.
#if STRIDEWISE_CHECKED
#define STRIDEWISE_UNROLL HWY_UNROLL(1)
#else
#define STRIDEWISE_UNROLL HWY_UNROLL(16)
#endif

namespace stridewise::internal {

/// An engine's table of loops for one of Highway's targets. Each pass that compiles one gives it
/// here.
template <typename Table, int64_t Target>
inline constexpr const Table* kTableOf = nullptr;

/// Highway gives each target a bit, and a lower bit to a better target.
inline constexpr int kTargetBits = 63;

/// The tables by the bit of their target. Call it after the last pass.
template <typename Table>
consteval auto list_tables() {
  return []<int... Bit>(std::integer_sequence<int, Bit...>) consteval {
    return std::array{kTableOf<Table, int64_t{1} << Bit>...};
  }(std::make_integer_sequence<int, kTargetBits>());
}

}  // namespace stridewise::internal

// Stops at a programmer's error, such as an index out of range, in debug and sanitizer builds.
#pragma once

#if !defined(NDEBUG) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define STRIDEWISE_CHECKED 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(memory_sanitizer) || \
    __has_feature(thread_sanitizer) || __has_feature(undefined_behavior_sanitizer)
#define STRIDEWISE_CHECKED 1
#endif
#endif
#ifndef STRIDEWISE_CHECKED
#define STRIDEWISE_CHECKED 0
#endif

namespace stridewise::internal {

/// Traps unless `holds`; free in release builds. No argument to a kernel can make it trap.
constexpr void precondition([[maybe_unused]] bool holds) {
#if STRIDEWISE_CHECKED
  if (!holds) __builtin_trap();
#endif
}

}  // namespace stridewise::internal

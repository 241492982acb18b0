// Lets verification choose how the engines run, and see which way they went.
#pragma once

#include <stridewise/context.h>

#include "copy/thresholds.h"
#if STRIDEWISE_SIMD
#include "copy/backend.h"
#endif

namespace stridewise::internal {

struct Backend;

/// The path of a copy that was cut into tasks, each of which makes its own plan.
inline constexpr const char* kThreadsPath = "threads";

/// Attached to a context by `set_probe`. The defaults are what a context without one gets.
struct Probe {
  /// Null for the best that this CPU can run.
  const Backend* backend = nullptr;
  Thresholds thresholds;
  /// The way that the latest call went, such as "transpose/4".
  const char* path = nullptr;
};

inline const Probe& settings_of(const KernelRuntimeContext& ctx) {
  static constexpr Probe kDefaults;
  return ctx.probe() != nullptr ? *ctx.probe() : kDefaults;
}

inline void note_path(const KernelRuntimeContext& ctx, const char* path) {
  if (ctx.probe() != nullptr) ctx.probe()->path = path;
}

#if STRIDEWISE_SIMD
inline const Backend& backend_of(const Probe& settings) {
  return settings.backend != nullptr ? *settings.backend : best_backend();
}

/// The `target` of the backend that a call is to use.
inline int64_t target_of(const KernelRuntimeContext& ctx) {
  return backend_of(settings_of(ctx)).target;
}
#endif

}  // namespace stridewise::internal

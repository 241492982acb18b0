// Shares a space out among the caller's threads.
#pragma once

#include <stridewise/context.h>

#include "tiles/space.h"

namespace stridewise::internal {

/// The path of a call whose space was cut into tasks.
inline constexpr const char* kSharedTilesPath = "threads/tiles";

using RunPart = void (*)(const void* work, const KernelRuntimeContext& ctx, const Space& part);

/// Calls `run` on parts that together make `space`, each with a context that has no threads. The
/// work takes about as long as a copy of `cost_bytes`. Unless it is cut up, it has this `path`.
void share_out(const KernelRuntimeContext& ctx, const Space& space, int64_t cost_bytes,
               const char* path, RunPart run, const void* work);

template <typename Work>
void share_out(const KernelRuntimeContext& ctx, const Space& space, int64_t cost_bytes,
               const char* path, const Work& work) {
  const auto run = [](const void* erased, const KernelRuntimeContext& serial, const Space& part) {
    (*static_cast<const Work*>(erased))(serial, part);
  };
  share_out(ctx, space, cost_bytes, path, run, &work);
}

}  // namespace stridewise::internal

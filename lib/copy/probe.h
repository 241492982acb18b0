// Lets verification choose how the copy engine runs, and see which way it went.
#pragma once

#include "copy/thresholds.h"

namespace stridewise::internal {

struct Backend;

/// The path of a copy that was cut into tasks, each of which makes its own plan.
inline constexpr const char* kThreadsPath = "threads";

/// Attached to a context by `set_probe`. The defaults are what a context without one gets.
struct Probe {
  /// Null for the best that this CPU can run.
  const Backend* backend = nullptr;
  Thresholds thresholds;
  /// The strategy and width of the latest copy, such as "transpose/4".
  const char* path = nullptr;
};

}  // namespace stridewise::internal

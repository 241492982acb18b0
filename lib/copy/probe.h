// Lets verification choose how the copy engine runs, and see which way it went.
#pragma once

namespace stridewise::internal {

/// Attached to a context by `set_probe`.
struct Probe {
  /// The strategy and width of the latest copy, such as "transpose/4".
  const char* path = nullptr;
};

}  // namespace stridewise::internal

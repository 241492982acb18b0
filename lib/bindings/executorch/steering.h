// Lets verification steer and observe the kernels behind the binding.
#pragma once

#include <cstddef>

#include "copy/probe.h"

namespace stridewise::executorch {

/// Attached to the context of every call. It stays null in an application.
inline internal::Probe* steering_probe = nullptr;

/// A call with more tensors goes to ExecuTorch's own kernel, since each takes room on the stack.
inline constexpr size_t kMostTensors = STRIDEWISE_SIMD ? 256 : 48;

}  // namespace stridewise::executorch

// The library's kernels for ExecuTorch. Link stridewise::executorch, and load a method with them:
//
//   module.load_forward(nullptr, nullptr, nullptr, stridewise::executorch::kernels());
#pragma once

#include <executorch/runtime/kernel/operator_registry.h>

#include <vector>

namespace stridewise::executorch {

/// Every kernel of the library, under the name of the ExecuTorch kernel that it replaces. Other
/// operators stay with ExecuTorch, and so does a valid call that the library does not support. An
/// invalid call fails with `InvalidArgument`, and the reason is logged. No call allocates.
std::vector<::executorch::runtime::Kernel> kernels();

/// Those, and then every other kernel that is registered. A model runs the same with either list.
/// With the shorter, ExecuTorch logs "kernel not found" before it turns to its own registry.
std::vector<::executorch::runtime::Kernel> kernels_with_registered();

}  // namespace stridewise::executorch

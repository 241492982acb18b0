// The kernels that the adapter calls in ExecuTorch's way. Each target that uses it defines these.
#pragma once

#include <executorch/runtime/kernel/operator_registry.h>
#include <stridewise/target.h>

#include <vector>

namespace stridewise::executorch_target {

std::vector<::executorch::runtime::Kernel> list_kernels();

// Sets the name, the limits and the variants of `target`.
void describe(StridewiseTarget& target);

enum class Way { Serial, InPool, NotAtAll };

// Gets the kernels ready for the call's variant, and says how to make it.
Way prepare_for(const StridewiseCall& call);

// The path that the latest call took, or null.
const char* latest_path();

}  // namespace stridewise::executorch_target

// The library's kernels by their ATen names.
#pragma once

#include <stridewise/context.h>
#include <stridewise/target.h>

#include "adapter/tensors.h"

namespace stridewise::adapter {

struct Operator {
  const char* name;
  /// Returns false, without calling the kernel, if the arguments are not of its schema.
  bool (*call)(KernelRuntimeContext& ctx, const StridewiseCall& call, const Tensors& tensors);
};

ArrayRef<Operator> operators();

}  // namespace stridewise::adapter

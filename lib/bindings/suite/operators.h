// The library's kernels by their ATen names.
#pragma once

#include <stridewise/context.h>
#include <stridewise/target.h>

#include "bindings/suite/tensors.h"

namespace stridewise::adapter {

struct Operator {
  /// Returns false, without calling the kernel, if the arguments are not of its schema.
  using Call = bool (*)(KernelRuntimeContext& ctx, const StridewiseCall& call,
                        const Tensors& tensors);

  const char* name;
  Call call;
};

ArrayRef<Operator> operators();

/// Null if the library has no such operator.
const Operator* find_operator(const char* name);

}  // namespace stridewise::adapter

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
  /// The same by way of the kernel's form that takes no context, if it has one.
  Call call_plainly = nullptr;
};

ArrayRef<Operator> operators();

}  // namespace stridewise::adapter

// The library's kernels as the suite calls them.
#pragma once

#include <stridewise/context.h>
#include <stridewise/target.h>

#include "bindings/suite/tensors.h"
#include "bindings/table.h"

namespace stridewise::adapter {

/// Returns false, without calling the kernel, if the arguments are not of its schema.
using Call = bool (*)(KernelRuntimeContext& ctx, const StridewiseCall& call,
                      const Tensors& tensors);
using Operator = bindings::Row<Call>;

ArrayRef<Operator> operators();

/// Null if the library has no such operator.
const Operator* find_operator(const char* name);

}  // namespace stridewise::adapter

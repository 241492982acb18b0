// What the operators share that cut their input into a list of outs.
#pragma once

#include "ops/checks/outs.h"

namespace stridewise::internal {

/// Prepares `count` outs, and deals them consecutive parts of the checked `self` along `dim`. An
/// out that lacks that dimension takes one position.
void split_into(KernelRuntimeContext& ctx, const Tensor& self, size_t dim, TensorList outs,
                int64_t count, ShapeOfOut shape_of);

}  // namespace stridewise::internal

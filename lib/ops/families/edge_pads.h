// The pads that take their values from the input: reflection and replication.
#pragma once

#include <stridewise/context.h>
#include <stridewise/tensor.h>

namespace stridewise::internal {

enum class Edge : uint8_t { Reflect, Replicate };

/// The whole kernel that pads the last `padded_dims` dimensions, from 1 to 3.
Tensor& pad_edges(KernelRuntimeContext& ctx, Edge edge, size_t padded_dims, const Tensor& self,
                  IntArrayRef padding, Tensor& out);

}  // namespace stridewise::internal

#include "ops/families/edge_pads.h"
#include "ops/kernel.h"

namespace stridewise {

Tensor& reflection_pad2d_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef padding,
                             Tensor& out) {
  return pad_edges(ctx, Edge::Reflect, 2, self, padding, out);
}

}  // namespace stridewise

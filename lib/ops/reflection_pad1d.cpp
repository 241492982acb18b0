#include "ops/families/edge_pads.h"
#include "ops/kernel.h"

namespace stridewise {

Tensor& reflection_pad1d_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef padding,
                             Tensor& out) {
  return pad_edges(ctx, Edge::Reflect, 1, self, padding, out);
}

}  // namespace stridewise

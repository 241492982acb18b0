#include "ops/families/edge_pads.h"
#include "ops/kernel.h"

namespace stridewise {

Tensor& replication_pad3d_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef padding,
                              Tensor& out) {
  return pad_edges(ctx, Edge::Replicate, 3, self, padding, out);
}

}  // namespace stridewise

#include "ops/families/edge_pads.h"
#include "ops/kernel.h"

namespace stridewise {

Tensor& replication_pad1d_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef padding,
                              Tensor& out) {
  return pad_edges(ctx, Edge::Replicate, 1, self, padding, out);
}

}  // namespace stridewise

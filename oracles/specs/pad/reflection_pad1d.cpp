// reflection_pad1d(self, padding): extends the last dimension with its mirror image.
#include "oracles/specs/pad/edge_pad.h"

namespace stridewise::suite::specs::reflection_pad1d {

Spec spec() {
  return edge_pad_spec<Edge::Reflection, 1>(
      "aten::reflection_pad1d(Tensor self, SymInt[2] padding) -> Tensor");
}

}  // namespace stridewise::suite::specs::reflection_pad1d

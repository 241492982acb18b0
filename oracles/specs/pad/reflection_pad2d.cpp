// reflection_pad2d(self, padding): extends the last two dimensions with their mirror image.
#include "oracles/specs/pad/edge_pad.h"

namespace stridewise::suite::specs::reflection_pad2d {

Spec spec() {
  return edge_pad_spec<Edge::Reflection, 2>(
      "aten::reflection_pad2d(Tensor self, SymInt[4] padding) -> Tensor");
}

}  // namespace stridewise::suite::specs::reflection_pad2d

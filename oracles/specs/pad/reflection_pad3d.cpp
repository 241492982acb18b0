// reflection_pad3d(self, padding): extends the last three dimensions with their mirror image.
#include "oracles/specs/pad/edge_pad.h"

namespace stridewise::suite::specs::reflection_pad3d {

Spec spec() {
  return edge_pad_spec<Edge::Reflection, 3>(
      "aten::reflection_pad3d(Tensor self, SymInt[6] padding) -> Tensor");
}

}  // namespace stridewise::suite::specs::reflection_pad3d

// replication_pad3d(self, padding): extends the last three dimensions with copies of the edge.
#include "oracles/specs/pad/edge_pad.h"

namespace stridewise::suite::specs::replication_pad3d {

Spec spec() {
  return edge_pad_spec<Edge::Replication, 3>(
      "aten::replication_pad3d(Tensor self, SymInt[6] padding) -> Tensor");
}

}  // namespace stridewise::suite::specs::replication_pad3d

// replication_pad2d(self, padding): extends the last two dimensions with copies of the edge.
#include "oracles/specs/pad/edge_pad.h"

namespace stridewise::suite::specs::replication_pad2d {

Spec spec() {
  return edge_pad_spec<Edge::Replication, 2>(
      "aten::replication_pad2d(Tensor self, SymInt[4] padding) -> Tensor");
}

}  // namespace stridewise::suite::specs::replication_pad2d

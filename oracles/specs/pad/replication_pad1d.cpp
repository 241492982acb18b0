// replication_pad1d(self, padding): extends the last dimension with copies of the edge.
#include "oracles/specs/pad/edge_pad.h"

namespace stridewise::suite::specs::replication_pad1d {

Spec spec() {
  return edge_pad_spec<Edge::Replication, 1>(
      "aten::replication_pad1d(Tensor self, SymInt[2] padding) -> Tensor");
}

}  // namespace stridewise::suite::specs::replication_pad1d

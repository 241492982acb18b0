// reflection_pad1d(self, padding): extends the last dimension with its mirror image.
#include "oracles/specs/pad/edge_pad.h"

namespace stridewise::suite::specs::reflection_pad1d {

Spec spec() { return edge_pad_spec<Edge::Reflection, 1>("reflection_pad1d"); }

}  // namespace stridewise::suite::specs::reflection_pad1d

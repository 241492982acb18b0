// _clone_dim_order(self, non_blocking, dim_order): self in that order; none keeps self's.
#include "oracles/specs/copy/dim_order_copy.h"

namespace stridewise::suite::specs::clone_dim_order {

Spec spec() { return dim_order_copy_spec("_clone_dim_order", /*converts=*/false); }

}  // namespace stridewise::suite::specs::clone_dim_order

// _clone_dim_order(self, non_blocking, dim_order): self in that order; none keeps self's.
#include "oracles/specs/copy/dim_order_copy.h"

namespace stridewise::suite::specs::clone_dim_order {

Spec spec() {
  return dim_order_copy_spec({"dim_order_ops::_clone_dim_order(Tensor self, *, bool "
                              "non_blocking=False, int[]? dim_order=None) -> Tensor",
                              "_clone_dim_order"},
                             /*converts=*/false);
}

}  // namespace stridewise::suite::specs::clone_dim_order

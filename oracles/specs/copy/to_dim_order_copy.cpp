// _to_dim_order_copy(self, non_blocking, dim_order): self in that order, and in the out's dtype.
#include "oracles/specs/copy/dim_order_copy.h"

namespace stridewise::suite::specs::to_dim_order_copy {

Spec spec() {
  return dim_order_copy_spec({"dim_order_ops::_to_dim_order_copy(Tensor self, *, bool "
                              "non_blocking=False, int[]? dim_order=None) -> Tensor",
                              "_to_dim_order_copy"},
                             /*converts=*/true);
}

}  // namespace stridewise::suite::specs::to_dim_order_copy

// copy_(self, src, non_blocking): writes src into self.
#include "oracles/specs/copy/copy.h"

namespace stridewise::suite::specs::copy_in_place {

Spec spec() {
  return copy_spec(
      "aten::copy_(Tensor(a!) self, Tensor src, bool non_blocking=False) -> Tensor(a!)");
}

}  // namespace stridewise::suite::specs::copy_in_place

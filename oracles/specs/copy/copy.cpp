// copy(self, src, non_blocking): src in self's sizes and dtype.
#include "oracles/specs/copy/copy.h"

namespace stridewise::suite::specs::copy {

Spec spec() {
  return copy_spec("aten::copy(Tensor self, Tensor src, bool non_blocking=False) -> Tensor");
}

}  // namespace stridewise::suite::specs::copy

#include "ops/kernel.h"

namespace stridewise {

Tensor& alias_copy_out(KernelRuntimeContext& ctx, const Tensor& self, Tensor& out) {
  return clone_out(ctx, self, std::nullopt, out);
}

}  // namespace stridewise

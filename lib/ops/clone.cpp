#include "ops/checks/formats.h"
#include "ops/kernel.h"

namespace stridewise {

Tensor& clone_out(KernelRuntimeContext& ctx, const Tensor& self,
                  std::optional<MemoryFormat> memory_format, Tensor& out) {
  if (!check_input(ctx, "self", self)) return out;
  if (!prepare_out_in_format(ctx, out, Shape(self), self.scalar_type(), {self}, memory_format)) {
    return out;
  }
  copy(ctx, View(out), View(self));
  return out;
}

}  // namespace stridewise

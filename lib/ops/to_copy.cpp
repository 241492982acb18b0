#include "convert/convert.h"
#include "ops/checks/formats.h"
#include "ops/kernel.h"

namespace stridewise {

Tensor& to_copy_out(KernelRuntimeContext& ctx, const Tensor& self, bool /*non_blocking*/,
                    std::optional<MemoryFormat> memory_format, Tensor& out) {
  if (!check_input(ctx, "self", self)) return out;
  if (prepare_out_in_format(ctx, out, Shape(self), out.scalar_type(), {self}, memory_format))
    convert(ctx, View(out), out.scalar_type(), View(self), self.scalar_type());
  return out;
}

}  // namespace stridewise

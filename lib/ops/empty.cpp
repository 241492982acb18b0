#include "ops/checks/formats.h"
#include "ops/kernel.h"

namespace stridewise {

Tensor& empty_out(KernelRuntimeContext& ctx, IntArrayRef size,
                  std::optional<MemoryFormat> memory_format, Tensor& out) {
  if (!check_rank(ctx, "size", size) || !check_not_negative(ctx, "size", size)) return out;
  if (memory_format == MemoryFormat::Preserve) {
    return refuse(ctx, out, {"memory_format", Rule::Format, static_cast<int>(*memory_format)},
                  {" must not be Preserve, since there is no input"});
  }
  prepare_out_in_format(ctx, out, size, out.scalar_type(), {}, memory_format);
  return out;
}

}  // namespace stridewise

#include "ops/kernel.h"

namespace stridewise {

Tensor& _empty_dim_order_out(KernelRuntimeContext& ctx, IntArrayRef size,
                             OptionalIntArrayRef dim_order, Tensor& out) {
  if (!check_rank(ctx, "size", size) || !check_not_negative(ctx, "size", size)) return out;
  const auto order = read_dim_order(ctx, dim_order, size.size());
  if (order) prepare_out_in_order(ctx, out, size, out.scalar_type(), {}, *order);
  return out;
}

Error _empty_dim_order_out(IntArrayRef size, OptionalIntArrayRef dim_order, Tensor& out) {
  KernelRuntimeContext ctx;
  _empty_dim_order_out(ctx, size, dim_order, out);
  return ctx.failure_state();
}

}  // namespace stridewise

// The operators that choose each element by a mask.
#include "ops/families/maps.h"
#include "ops/kernel.h"

namespace stridewise {
namespace {

constexpr MapRow kSelection{Formula::Select, Domain::Any, OutDtype::Same};

bool check_mask(KernelRuntimeContext& ctx, const char* name, const Tensor& mask,
                bool may_be_bytes) {
  if (!check_input(ctx, name, mask)) return false;
  const ScalarType type = mask.scalar_type();
  return type == ScalarType::Bool || (may_be_bytes && type == ScalarType::Byte) ||
         refuse_dtype(ctx, name, mask, "Bool");
}

}  // namespace

Tensor& where_out(KernelRuntimeContext& ctx, const Tensor& condition, const Tensor& self,
                  const Tensor& other, Tensor& out) {
  if (!check_mask(ctx, "condition", condition, true)) return out;
  return map_row(
      ctx, kSelection,
      {MapArgument("condition", condition).unpromoted(), {"self", self}, {"other", other}}, out);
}

Tensor& masked_fill_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& mask,
                               const Scalar& value, Tensor& out) {
  if (!check_mask(ctx, "mask", mask, false) || !check_input(ctx, "self", self)) return out;
  if (category(self.scalar_type()) == Category::Integer && !can_fill(self.scalar_type(), value))
    return refuse_unrepresentable(ctx, out, "value", value, self.scalar_type());
  return map_row(
      ctx, kSelection,
      {MapArgument("mask", mask).unpromoted(), MapArgument::constant(value), {"self", self}}, out);
}

}  // namespace stridewise

// The operators whose results hold one value throughout.
#include "convert/convert.h"
#include "convert/fill_value.h"
#include "convert/promotion.h"
#include "ops/checks/formats.h"
#include "ops/kernel.h"

namespace stridewise {
namespace {

Tensor& make_filled(KernelRuntimeContext& ctx, IntArrayRef sizes, const char* name,
                    const Scalar& value, TensorList inputs, std::optional<MemoryFormat> format,
                    Tensor& out) {
  if (!check_well_formed(ctx, "out", out)) return out;
  // PyTorch lets a lone element of 16 bits round to infinity, as that of a mask may.
  const bool may_overflow = count_elements(sizes) == 1 && out.element_size() == 2 &&
                            category(out.scalar_type()) == Category::Floating;
  if (!may_overflow && !can_fill(out.scalar_type(), value))
    return refuse_unrepresentable(ctx, out, name, value, out.scalar_type());
  if (prepare_out_in_format(ctx, out, sizes, out.scalar_type(), inputs, format))
    fill_with(ctx, out, value);
  return out;
}

}  // namespace

Tensor& full_out(KernelRuntimeContext& ctx, IntArrayRef size, const Scalar& fill_value,
                 Tensor& out) {
  if (!check_rank(ctx, "size", size) || !check_not_negative(ctx, "size", size)) return out;
  return make_filled(ctx, size, "fill_value", fill_value, {}, std::nullopt, out);
}

Tensor& full_like_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& fill_value,
                      std::optional<MemoryFormat> memory_format, Tensor& out) {
  if (!check_input(ctx, "self", self)) return out;
  return make_filled(ctx, Shape(self), "fill_value", fill_value, {self}, memory_format, out);
}

Tensor& scalar_tensor_out(KernelRuntimeContext& ctx, const Scalar& s, Tensor& out) {
  return make_filled(ctx, {}, "s", s, {}, std::nullopt, out);
}

}  // namespace stridewise

#include "ops/checks/formats.h"

namespace stridewise::internal {

bool prepare_out_in_format(KernelRuntimeContext& ctx, const Tensor& out, IntArrayRef sizes,
                           ScalarType dtype, TensorList inputs,
                           std::optional<MemoryFormat> format) {
  static constexpr int64_t kChannelsLast[] = {0, 2, 3, 1};
  static constexpr int64_t kChannelsLast3d[] = {0, 2, 3, 4, 1};
  if (!format || format == MemoryFormat::Preserve)
    return prepare_out(ctx, out, sizes, dtype, inputs);

  OptionalIntArrayRef named;
  if (format == MemoryFormat::ChannelsLast) {
    named = kChannelsLast;
  } else if (format == MemoryFormat::ChannelsLast3d) {
    named = kChannelsLast3d;
  } else if (format != MemoryFormat::Contiguous) {
    return refuse(ctx, {"memory_format", Rule::Format, static_cast<int>(*format)},
                  {" = ", static_cast<int>(*format), " must be a MemoryFormat"});
  }
  if (named && named->size() != sizes.size()) {
    return refuse(
        ctx, {"memory_format", Rule::Format, static_cast<int>(*format)},
        {" is channels-last for rank ", named->size(), ", but the result has sizes ", sizes});
  }
  return prepare_out_in_order(ctx, out, sizes, dtype, inputs,
                              *read_dim_order(ctx, named, sizes.size()));
}

bool prepare_out_like(KernelRuntimeContext& ctx, const Tensor& out, const Tensor& self,
                      ScalarType dtype, OptionalIntArrayRef dim_order) {
  Shape own;
  for (const DimOrderType dim : self.dim_order()) own.push_back(dim);
  const auto order = read_dim_order(ctx, dim_order.value_or(own), self.rank());
  return order && prepare_out_in_order(ctx, out, Shape(self), dtype, {self}, *order);
}

}  // namespace stridewise::internal

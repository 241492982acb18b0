#include "ops/families/pixels.h"

#include "ops/checks/arguments.h"
#include "ops/checks/positions.h"

namespace stridewise::internal {

bool check_image(KernelRuntimeContext& ctx, const Tensor& self, const char* factor_name,
                 int64_t factor) {
  return check_input(ctx, "self", self) && check_rank(ctx, "self", self, at_least(3)) &&
         check_positive(ctx, factor_name, factor);
}

View deep_image(const Tensor& tensor, int64_t factor) {
  const size_t channel = tensor.rank() - 3;
  View view(tensor);
  view.split(channel, view.size(channel) / factor / factor, factor * factor);
  view.split(channel + 1, factor, factor);
  // From [C, row, column, H, W], by way of [C, H, column, row, W] and [C, H, row, column, W].
  view.transpose(channel + 1, channel + 3).transpose(channel + 2, channel + 3);
  view.transpose(channel + 3, channel + 4);
  return view;
}

View wide_image(const Tensor& tensor, int64_t factor) {
  const size_t height = tensor.rank() - 2;
  View view(tensor);
  view.split(height + 1, view.size(height + 1) / factor, factor);
  view.split(height, view.size(height) / factor, factor);
  return view;
}

}  // namespace stridewise::internal

#include "ops/kernel.h"

namespace stridewise {
namespace {

// Whether the last element of a view that has elements is among the first `count` of the storage.
bool stays_within(IntArrayRef size, IntArrayRef stride, int64_t offset, int64_t count) {
  int64_t room = count - 1 - offset;
  for (size_t dim = 0; dim < size.size() && room >= 0; ++dim) {
    int64_t reach = 0;
    if (__builtin_mul_overflow(size[dim] - 1, stride[dim], &reach)) return false;
    room -= reach;
  }
  return room >= 0;
}

}  // namespace

Tensor& as_strided_copy_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef size,
                            IntArrayRef stride, std::optional<int64_t> storage_offset,
                            Tensor& out) {
  if (!check_input(ctx, "self", self) || !check_rank(ctx, "size", size)) return out;
  if (stride.size() != size.size()) {
    return refuse(ctx, out, {"stride", Rule::Length, stride.size(), exactly(size.size())},
                  {" = ", stride, " must be as long as size = ", size});
  }
  if (!check_not_negative(ctx, "size", size) || !check_not_negative(ctx, "stride", stride)) {
    return out;
  }
  const int64_t offset = storage_offset.value_or(0);
  if (!check_value(ctx, "storage_offset", offset, at_least(0))) return out;
  if (count_elements(size) != 0 && !stays_within(size, stride, offset, self.numel())) {
    return refuse(ctx, out, {"size", Rule::Sizes},
                  {" = ", size, ", stride = ", stride, " and storage_offset = ", offset,
                   " must stay within self's ", self.numel(), " elements"});
  }
  if (!prepare_out(ctx, out, size, self.scalar_type(), {self}) || out.numel() == 0) return out;

  View from(self.const_data_ptr(), self.element_size());
  for (size_t dim = 0; dim < size.size(); ++dim) from.append(size[dim], stride[dim]);
  copy(ctx, View(out), from.advance(offset));
  return out;
}

}  // namespace stridewise

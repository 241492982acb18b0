#include "ops/kernel.h"
#include "ops/moves/rotate.h"

namespace stridewise {
namespace {

// From 0 to `size - 1`, also for a negative shift.
int64_t wrap_shift(int64_t shift, int64_t size) {
  const int64_t rest = shift % size;
  return rest < 0 ? rest + size : rest;
}

}  // namespace

Tensor& roll_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef shifts,
                 IntArrayRef dims, Tensor& out) {
  if (!check_input(ctx, "self", self)) return out;
  const size_t count = dims.empty() ? 1 : dims.size();
  if (shifts.size() != count) {
    return refuse(ctx, out, {"shifts", Rule::Length, shifts.size(), exactly(count)},
                  {" = ", shifts, " must have one entry for each of dims = ", dims,
                   ", or just one if there are none"});
  }

  // A dimension may be named again. PyTorch does not look at the dims of an empty tensor.
  int64_t totals[kTensorDimensionLimit] = {};
  for (size_t i = 0; i < dims.size() && self.numel() != 0; ++i) {
    const auto dim = wrap_dim(ctx, {"dims", i}, dims[i], self.rank());
    if (!dim) return out;
    totals[*dim] = wrap_shift(totals[*dim] + shifts[i] % self.size(*dim), self.size(*dim));
  }

  if (!prepare_out(ctx, out, Shape(self), self.scalar_type(), {self}) || out.numel() == 0) {
    return out;
  }
  if (dims.empty()) {
    rotate_flat(ctx, out, self, wrap_shift(shifts[0], self.numel()));
  } else {
    rotate_dims(ctx, out, self, {totals, self.rank()});
  }
  return out;
}

}  // namespace stridewise

#include <stridewise/permute_plan.h>

#include <new>

#include "ops/kernel.h"

namespace stridewise {
namespace {

// Prepares `out`, and adds the dimensions of the result to `from`.
[[gnu::always_inline]] inline bool prepare_permute(KernelRuntimeContext& ctx, const Tensor& self,
                                                   IntArrayRef dims, const Tensor& out,
                                                   View& from) {
  if (!check_input(ctx, "self", self)) return false;
  if (dims.size() != self.rank()) return refuse_length(ctx, "dims", dims, exactly(self.rank()));
  const auto order = wrap_dims(ctx, "dims", dims, self.rank());
  if (!order) return false;

  Shape sizes;
  for (const size_t dim : *order) {
    sizes.push_back(self.size(dim));
    from.append(self.size(dim), self.stride(dim));
  }
  return prepare_out(ctx, out, sizes, self.scalar_type(), {self});
}

}  // namespace

Tensor& permute_copy_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef dims,
                         Tensor& out) {
  View from(self.const_data_ptr(), self.element_size());
  if (prepare_permute(ctx, self, dims, out, from)) copy(ctx, View(out), from);
  return out;
}

PermutePlan::PermutePlan(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef dims,
                         Tensor& out) {
  static_assert(sizeof(PlannedCopy) <= sizeof plan_ && std::is_trivially_copyable_v<PlannedCopy>);
  View from(self.const_data_ptr(), self.element_size());
  is_accepted_ = prepare_permute(ctx, self, dims, out, from);
  is_empty_ = !is_accepted_ || out.numel() == 0;
  if (!is_empty_) new (plan_) PlannedCopy(ctx, View(out), from);
}

void PermutePlan::run(const KernelRuntimeContext& ctx, const void* from, void* to) const {
  if (is_empty_) return;
  std::launder(reinterpret_cast<const PlannedCopy*>(plan_))
      ->run(ctx, static_cast<std::byte*>(to), static_cast<const std::byte*>(from));
}

}  // namespace stridewise

// A permute that is checked and planned once, and then run many times.
#pragma once

#include <stridewise/array_ref.h>
#include <stridewise/context.h>
#include <stridewise/tensor.h>

#include <cstddef>

namespace stridewise {

/// It pays for small tensors, whose checks take longer than their copy. It uses no heap, and refers
/// to nothing that it was made from.
class PermutePlan {
 public:
  /// Does what `permute_copy_out` does, but for the copy.
  PermutePlan(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef dims, Tensor& out);

  /// Whether the call was accepted. If not, `run` does nothing.
  explicit operator bool() const { return is_accepted_; }

  /// Copies between data that are laid out as those of `self` and `out` were. Nothing checks that
  /// they are as long, or that they do not overlap. Of `ctx`, it uses only the threads.
  void run(const KernelRuntimeContext& ctx, const void* from, void* to) const;

 private:
  bool is_accepted_ = false;
  bool is_empty_ = true;
  alignas(16) std::byte plan_[4096];
};

}  // namespace stridewise

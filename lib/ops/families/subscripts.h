// self[indices], as in NumPy's advanced indexing.
#pragma once

#include <stridewise/operators.h>

#include "copy/view.h"
#include "ops/checks/outs.h"

namespace stridewise::internal {

/// An index picks positions along one dimension, and a mask stands for the positions of its trues.
/// They broadcast together, and each element of that is a pick. The other dimensions stay whole.
class Subscript {
 public:
  /// The offsets, in bytes, of some picks in `self` and in a tensor of the subscript's sizes.
  struct Picks {
    static constexpr Index kMost = STRIDEWISE_SIMD ? 256 : 16;

    Index count = 0;
    Index in_self[kMost];
    Index in_other[kMost];
  };

  /// Checks `self` and `indices`, to which it then refers. Call it once, before the others.
  bool check(KernelRuntimeContext& ctx, const Tensor& self, TensorOptList indices);

  /// There may be more of them than a tensor can have.
  IntArrayRef sizes() const { return {sizes_, rank_}; }

  /// `self` and the indices, with room for one more.
  using Inputs = TensorsOf<kTensorDimensionLimit + 2>;
  const Inputs& inputs() const { return inputs_; }

  /// What one pick selects from a view with the sizes of `self`, or with the subscript's own.
  View whole_of_self(const View& self) const;
  View whole_of_other(const View& other) const;

  /// Gives `visit` all the picks in row-major order, some at a time. No size is 0.
  template <typename Visit>
  void for_each_pick(const View& self, const View& other, const Visit& visit) const {
    for_each_pick(
        self, other,
        [](const void* erased, const Picks& picks) { (*static_cast<const Visit*>(erased))(picks); },
        &visit);
  }

 private:
  // An index or a mask, and the first dimension of `self` that it covers.
  struct Chooser {
    const Tensor* tensor;
    size_t dim;
  };
  class Walk;

  bool add(KernelRuntimeContext& ctx, const Tensor& self, const Name& name, const Tensor& index,
           size_t dim, Shape& pick_sizes);
  void for_each_pick(const View& self, const View& other, void (*visit)(const void*, const Picks&),
                     const void* erased) const;

  Inputs inputs_;
  Chooser choosers_[kTensorDimensionLimit];
  size_t chooser_count_ = 0;
  // A bit for each dimension of `self` that is covered, and for each chooser that picks only once.
  uint32_t covered_ = 0;
  uint32_t lone_trues_ = 0;
  // The picks' dimensions among the subscript's.
  size_t first_pick_ = 0;
  size_t pick_rank_ = 0;
  size_t rank_ = 0;
  int64_t sizes_[kMaxViewRank];
};

}  // namespace stridewise::internal

// Picks a vector loop where there is one and the row is long enough, and otherwise a scalar one.
#pragma once

#include "copy/probe.h"
#include "rows/loops.h"

namespace stridewise::internal {

/// Null if the context's backend has none.
inline const RowLoops* vector_row_loops([[maybe_unused]] const KernelRuntimeContext& ctx) {
#if STRIDEWISE_SIMD
  if (const int64_t target = target_of(ctx); target != 0) return row_loops(target);
#endif
  return nullptr;
}

template <typename Loops>
class Choice {
 public:
  Choice(const Loops& scalar, const Loops* vector) : scalar_(scalar), vector_(vector) {}

  bool has_vectors(Index count) const {
    return vector_ != nullptr && count >= vector_->least_count;
  }
  const Loops& operator()(Index count) const { return has_vectors(count) ? *vector_ : scalar_; }

 private:
  Loops scalar_;
  const Loops* vector_;
};

inline Choice<FoldLoops> choose_folds(const KernelRuntimeContext& ctx, Fold fold, ScalarType type) {
  const RowLoops* const loops = vector_row_loops(ctx);
  const bool suits = loops != nullptr && (type == ScalarType::Float || fold == Fold::Any);
  return {scalar_fold_loops(fold, type),
          suits ? &loops->folds[static_cast<size_t>(fold)] : nullptr};
}

template <typename T>
Choice<NormLoops<T>> choose_norms(const KernelRuntimeContext& ctx) {
  const NormLoops<T>* vector = nullptr;
  if constexpr (std::is_same_v<T, float>) {
    if (const RowLoops* const loops = vector_row_loops(ctx)) vector = &loops->norms;
  }
  return {scalar_norm_loops<T>(), vector};
}

}  // namespace stridewise::internal

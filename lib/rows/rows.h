// The row engine: reductions, softmax and layer norm along any dimensions.
//
// `dims` has a bit for each dimension along which a row runs. No input is empty, and no out
// overlaps another operand. Floats of 16 bits are worked on as Float.
#pragma once

#include <stridewise/context.h>

#include "rows/loops.h"
#include "tiles/space.h"

namespace stridewise::internal {

struct Reduction {
  Fold fold;
  /// The terms are converted to this first. It is not complex, and has arithmetic.
  ScalarType terms;
  /// Whether a sum is then divided by the length of the row.
  bool takes_mean = false;
};

/// `out` has the rank of `x`, and a size of 1 along `dims`.
void reduce(const KernelRuntimeContext& ctx, const Reduction& reduction, const Operand& x,
            uint32_t dims, const Operand& out);

/// Both are Half, BFloat16, Float or Double.
void softmax(const KernelRuntimeContext& ctx, const Operand& x, uint32_t dims, const Operand& out);

struct LayerNorm {
  const Operand& x;
  /// Null if there is none.
  const Operand* weight;
  const Operand* bias;
  double eps;
  const Operand& out;
  /// Shaped as the out of `reduce`.
  const Operand& mean;
  const Operand& rstd;
};

/// The dtypes are as for `softmax`.
void layer_norm(const KernelRuntimeContext& ctx, const LayerNorm& norm, uint32_t dims);

}  // namespace stridewise::internal

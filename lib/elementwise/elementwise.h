// The elementwise engine, which applies a formula at each position of broadcast operands.
#pragma once

#include <stridewise/context.h>

#include "elementwise/loops.h"
#include "tiles/space.h"

namespace stridewise::internal {

/// What to compute, and in which dtypes.
struct Mapping {
  Formula formula;
  /// The inputs are converted to this, but for the condition of a selection.
  ScalarType common;
  /// Whether they are then taken as bools.
  bool is_logical = false;
};

/// Whether the engine has a loop for it.
bool can_map(const Mapping& mapping);

/// Fills `out`, which is dense, is not empty and overlaps no input, with the results converted to
/// its dtype. There is one input for each that the formula takes, and it is dense too.
void map(const KernelRuntimeContext& ctx, const Mapping& mapping, ArrayRef<const Operand*> inputs,
         const Operand& out);

}  // namespace stridewise::internal

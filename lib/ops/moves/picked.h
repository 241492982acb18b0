// Copies or adds the same strided piece at many offsets.
#pragma once

#include "copy/problem.h"

namespace stridewise::internal {

/// In bytes, from the addresses of a problem. Later entries are carried out later.
struct PickedOffsets {
  const Index* to;
  const Index* from;
  Index count;
};

void copy_picked(const Problem& piece, const PickedOffsets& offsets);

/// Adds to the destination, rounding each sum to `type`, which has arithmetic.
void add_picked(const Problem& piece, const PickedOffsets& offsets, ScalarType type);

}  // namespace stridewise::internal

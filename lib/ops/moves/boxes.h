// Copies one box of a result that is put together from several.
#pragma once

#include <stridewise/context.h>

#include "copy/view.h"

namespace stridewise::internal {

/// Along one dimension, `length` consecutive positions from `to_start` take the source's positions
/// from `from_start`, `step` apart.
struct Segment {
  int64_t to_start;
  int64_t length;
  int64_t from_start;
  int64_t step;
};

/// Copies between views of equal rank. `box` has a segment for each dimension.
void copy_box(const KernelRuntimeContext& ctx, const View& to, const View& from,
              const Segment* box);

}  // namespace stridewise::internal

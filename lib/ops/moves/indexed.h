// Copies from positions that an index tensor names, which no strided view can express.
#pragma once

#include <stridewise/context.h>
#include <stridewise/tensor.h>

#include "copy/view.h"

namespace stridewise::internal {

/// Fills `out`, which is not empty. Each element comes from the same position of `from`, advanced
/// by `stride` elements times the entry at that position of `index`. Both views have the sizes of
/// `out`; the entries are checked integers of 4 or 8 bytes, at any address.
void copy_indexed(const KernelRuntimeContext& ctx, const Tensor& out, const View& from,
                  const View& index, Index stride);

}  // namespace stridewise::internal

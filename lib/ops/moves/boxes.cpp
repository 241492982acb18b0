#include "ops/moves/boxes.h"

#include "copy/copy.h"

namespace stridewise::internal {

// Callers recurse, and inlining would put two views into each of their frames.
[[gnu::noinline]] void copy_box(const KernelRuntimeContext& ctx, const View& to, const View& from,
                                const Segment* box) {
  View box_to(to);
  View box_from(from);
  for (size_t dim = 0; dim < to.rank(); ++dim) {
    box_to.slice(dim, box[dim].to_start, box[dim].length);
    box_from.slice(dim, box[dim].from_start, box[dim].length, box[dim].step);
  }
  copy(ctx, box_to, box_from);
}

}  // namespace stridewise::internal

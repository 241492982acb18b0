#include "copy/copy.h"

#include "copy/probe.h"
#include "copy/scalar.h"

namespace stridewise::internal {

void copy(const KernelRuntimeContext& ctx, const View& to, const View& from) {
  PlannedCopy(ctx, to, from).run(0, 0);
}

PlannedCopy::PlannedCopy(const KernelRuntimeContext& ctx, const View& to, const View& from)
    : ctx_(ctx), element_bytes_(to.element_bytes()), problem_(normalize(to, from)) {}

void PlannedCopy::run(Index to_offset, Index from_offset) const {
  if (problem_.run_bytes == 0) return;
  if (ctx_.probe() != nullptr) ctx_.probe()->path = scalar_path(problem_.run_bytes);
  copy_scalar(problem_, problem_.to + to_offset * element_bytes_,
              problem_.from + from_offset * element_bytes_);
}

}  // namespace stridewise::internal

// How a kernel says no.
#pragma once

#include <stridewise/context.h>

#include "tensor/message.h"

namespace stridewise::internal {

/// Records `InvalidArgument` with a message that names the argument, its value and the rule:
/// `refuse(ctx, {"step = ", step, " must be positive"})`. Returns false, for checks to pass on.
[[gnu::cold]] bool refuse(KernelRuntimeContext& ctx, std::initializer_list<Piece> message);

/// The same, returning `out`, for a kernel to pass on.
template <typename Out>
Out& refuse(KernelRuntimeContext& ctx, Out& out, std::initializer_list<Piece> message) {
  refuse(ctx, message);
  return out;
}

}  // namespace stridewise::internal

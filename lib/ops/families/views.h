// What the operators share whose result is one strided view of their input.
#pragma once

#include <stridewise/context.h>

#include "copy/view.h"
#include "ops/checks/shape.h"
#include "tensor/message.h"

namespace stridewise::internal {

/// The sizes of a view of at most one dimension more than a tensor can have.
Shape sizes_of(const View& view);

/// Prepares `out` for the sizes of `from`, a view of the checked `self`, and copies it there.
Tensor& copy_view(KernelRuntimeContext& ctx, const Tensor& self, const View& from, Tensor& out);

/// Whether the checked `tensor` can be expanded to `sizes`: lined up at the last dimension, each of
/// its sizes is that size or 1.
bool can_broadcast(const Tensor& tensor, IntArrayRef sizes);

/// Widens `sizes` to those that both they and an argument's `own` broadcast to, if there are any.
bool broadcast_sizes(KernelRuntimeContext& ctx, const Name& name, IntArrayRef own, Shape& sizes);

/// `src` passes `check_input`, and can be expanded to the sizes of the checked `self`.
bool check_source(KernelRuntimeContext& ctx, const Tensor& src, const Tensor& self);

/// `tensor` expanded to the sizes of `like`, which `can_broadcast` allows.
View broadcast(const Tensor& tensor, const Tensor& like);

}  // namespace stridewise::internal

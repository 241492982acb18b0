// What `pixel_shuffle` and its inverse share: two views of the same pixels.
#pragma once

#include <stridewise/context.h>

#include "copy/view.h"

namespace stridewise::internal {

/// `self` passes `check_input` and ends in channels, height and width; the factor is positive.
bool check_image(KernelRuntimeContext& ctx, const Tensor& self, const char* factor_name,
                 int64_t factor);

/// A tensor [..., C * r * r, H, W] that is not empty, as [..., C, H, r, W, r].
View deep_image(const Tensor& tensor, int64_t factor);

/// A tensor [..., C, H * r, W * r] that is not empty, as [..., C, H, r, W, r].
View wide_image(const Tensor& tensor, int64_t factor);

}  // namespace stridewise::internal

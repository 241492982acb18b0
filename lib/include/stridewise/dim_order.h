// Dim orders, which list a tensor's dimensions from outermost in memory to innermost.
#pragma once

#include <stridewise/error.h>

#include <cstddef>
#include <cstdint>

namespace stridewise {

using SizesType = int32_t;
using StridesType = int32_t;
using DimOrderType = uint8_t;

inline constexpr size_t kTensorDimensionLimit = 16;

// Each array below has `dims` entries, and may be null if `dims` is 0.

/// Whether the order holds each of 0 to `dims - 1` once, and `dims` is within the limit.
bool validate_dim_order(const DimOrderType* dim_order, size_t dims);

/// Whether the order is 0, 1, 2 and so on.
bool is_contiguous_dim_order(const DimOrderType* dim_order, size_t dims);

/// Whether the order is [0,2,3,1] or [0,2,3,4,1].
bool is_channels_last_dim_order(const DimOrderType* dim_order, size_t dims);

/// Writes the strides of a dense tensor, in elements; a size of 0 counts as 1. Returns
/// `InvalidArgument`, having written nothing, for a null array, an invalid order, a negative size
/// or a stride that does not fit `StridesType`.
[[nodiscard]] Error dim_order_to_stride(const SizesType* sizes, const DimOrderType* dim_order,
                                        size_t dims, StridesType* strides);

/// As `dim_order_to_stride`, for arguments that it is known to accept.
void dim_order_to_stride_nocheck(const SizesType* sizes, const DimOrderType* dim_order, size_t dims,
                                 StridesType* strides);

/// Writes the dimensions by falling stride; of two with equal strides, the lower comes first.
/// Returns `InvalidArgument`, having written nothing, for a null array or `dims` past the limit.
[[nodiscard]] Error stride_to_dim_order(const StridesType* strides, size_t dims,
                                        DimOrderType* dim_order);

}  // namespace stridewise

#include <stridewise/dim_order.h>

#include "tensor/layout.h"

namespace stridewise {

bool validate_dim_order(const DimOrderType* dim_order, size_t dims) {
  if (dims > kTensorDimensionLimit || (dims > 0 && dim_order == nullptr)) return false;
  return !internal::check_dim_order(ArrayRef(dim_order, dims));
}

bool is_contiguous_dim_order(const DimOrderType* dim_order, size_t dims) {
  if (!validate_dim_order(dim_order, dims)) return false;
  for (size_t place = 0; place < dims; ++place) {
    if (dim_order[place] != place) return false;
  }
  return true;
}

bool is_channels_last_dim_order(const DimOrderType* dim_order, size_t dims) {
  if ((dims != 4 && dims != 5) || dim_order == nullptr) return false;
  for (size_t place = 1; place + 1 < dims; ++place) {
    if (dim_order[place] != place + 1) return false;
  }
  return dim_order[0] == 0 && dim_order[dims - 1] == 1;
}

Error dim_order_to_stride(const SizesType* sizes, const DimOrderType* dim_order, size_t dims,
                          StridesType* strides) {
  if (dims > 0 && (sizes == nullptr || strides == nullptr)) return Error::InvalidArgument;
  if (!validate_dim_order(dim_order, dims)) return Error::InvalidArgument;
  if (internal::measure(ArrayRef(sizes, dims), dim_order).defect) return Error::InvalidArgument;
  dim_order_to_stride_nocheck(sizes, dim_order, dims, strides);
  return Error::Ok;
}

void dim_order_to_stride_nocheck(const SizesType* sizes, const DimOrderType* dim_order, size_t dims,
                                 StridesType* strides) {
  int64_t stride = 1;
  for (size_t place = dims; place > 0; --place) {
    const size_t dim = dim_order[place - 1];
    strides[dim] = static_cast<StridesType>(stride);
    if (sizes[dim] != 0) stride *= sizes[dim];
  }
}

Error stride_to_dim_order(const StridesType* strides, size_t dims, DimOrderType* dim_order) {
  if (dims > kTensorDimensionLimit) return Error::InvalidArgument;
  if (dims > 0 && (strides == nullptr || dim_order == nullptr)) return Error::InvalidArgument;
  // An insertion sort is stable and, unlike std::stable_sort, never allocates.
  for (size_t dim = 0; dim < dims; ++dim) {
    size_t place = dim;
    for (; place > 0 && strides[dim_order[place - 1]] < strides[dim]; --place) {
      dim_order[place] = dim_order[place - 1];
    }
    dim_order[place] = static_cast<DimOrderType>(dim);
  }
  return Error::Ok;
}

}  // namespace stridewise

#include <stridewise/tensor.h>

#include "tensor/layout.h"

namespace stridewise {
namespace {

constexpr const char* kCapacityRule = "the capacity must hold every element";

// A dimension of size 1 is never stepped along, so PyTorch leaves its stride arbitrary.
Defect check_strides(const Tensor& tensor, const StridesType* strides) {
  for (size_t dim = 0; dim < tensor.rank() && tensor.numel() > 0; ++dim) {
    if (tensor.size(dim) > 1 && strides[dim] != tensor.stride(dim)) {
      return {"a stride must follow from the sizes and the dim order", strides[dim]};
    }
  }
  return {};
}

}  // namespace

void TensorImpl::initialize_from_callers_arrays(size_t rank, const DimOrderType* dim_order) {
  OptionalArrayRef<DimOrderType> order;
  if (dim_order != nullptr) order = ArrayRef(dim_order, rank);
  Defect defect = initialize(ArrayRef(callers_sizes_, rank), order, std::nullopt);
  if (!defect && callers_strides_ != nullptr)
    defect = check_strides(Tensor(this), callers_strides_);
  if (defect) *this = TensorImpl(defect);
}

TensorImpl::TensorImpl(ScalarType type, ArrayRef<SizesType> sizes, void* data,
                       OptionalArrayRef<DimOrderType> dim_order, TensorShapeDynamism dynamism,
                       std::optional<int64_t> capacity)
    : data_(data), type_(type), dynamism_(dynamism) {
  if (const Defect defect = initialize(sizes, dim_order, capacity)) *this = TensorImpl(defect);
}

Defect TensorImpl::initialize(ArrayRef<SizesType> sizes, OptionalArrayRef<DimOrderType> dim_order,
                              std::optional<int64_t> capacity) {
  const size_t rank = sizes.size();
  const auto signed_rank = static_cast<std::ptrdiff_t>(rank);
  element_size_ = static_cast<uint8_t>(element_size(type_));
  if (element_size_ == 0)
    return {"the dtype code must be a ScalarType", static_cast<int64_t>(type_)};
  if (rank > kTensorDimensionLimit) return {"the rank must be from 0 to 16", signed_rank};
  if (rank > 0 && sizes.data() == nullptr)
    return {"the rank must be 0 if sizes is null", signed_rank};
  if (dim_order && dim_order->size() != rank) {
    return {"the length of the dim order must equal the rank",
            static_cast<int64_t>(dim_order->size())};
  }

  rank_ = static_cast<uint8_t>(rank);
  for (size_t dim = 0; dim < rank; ++dim) {
    sizes_[dim] = sizes[dim];
    dim_order_[dim] = dim_order ? (*dim_order)[dim] : static_cast<DimOrderType>(dim);
  }
  if (const Defect defect = internal::check_dim_order(ArrayRef(dim_order_, rank))) return defect;
  const internal::Measure measured = internal::measure(sizes, dim_order_);
  if (measured.defect) return measured.defect;
  dim_order_to_stride_nocheck(sizes_, dim_order_, rank, strides_);

  numel_ = measured.numel;
  capacity_ = capacity.value_or(numel_);
  if (capacity_ < numel_) return {kCapacityRule, capacity_};
  // From here on, every byte offset within the tensor fits a ptrdiff_t.
  if (std::ptrdiff_t bytes = 0; __builtin_mul_overflow(capacity_, element_size_, &bytes)) {
    return {"the element count must fit in the address space", capacity_};
  }
  return {};
}

size_t TensorImpl::first_change(IntArrayRef sizes) const {
  size_t same = 0;
  while (same < rank_ && sizes[same] == sizes_[same]) ++same;
  return same;
}

Defect TensorImpl::check_resize(IntArrayRef sizes) const {
  if (sizes.size() != rank_) return {"the rank cannot change", rank_};
  const size_t same = first_change(sizes);
  if (same == rank_) return {};

  const internal::Measure measured = internal::measure(sizes, dim_order_);
  if (measured.defect) return measured.defect;
  if (dynamism_ == TensorShapeDynamism::STATIC) {
    return {"a size of a static tensor cannot change", sizes_[same]};
  }
  if (measured.numel <= capacity_) return {};
  if (has_room_ == nullptr) return {kCapacityRule, capacity_};
  if (has_room_(owner_, sizes)) return {};
  return {"the owner of the data must have room for every element", measured.numel};
}

void TensorImpl::resize_nocheck(IntArrayRef sizes) {
  // A static tensor's metadata may be in read-only memory.
  if (first_change(sizes) == rank_) return;
  for (size_t dim = 0; dim < rank_; ++dim) sizes_[dim] = static_cast<SizesType>(sizes[dim]);
  dim_order_to_stride_nocheck(sizes_, dim_order_, rank_, strides_);
  numel_ = internal::measure(sizes, dim_order_).numel;
  for (size_t dim = 0; dim < rank_; ++dim) {
    if (callers_sizes_ != nullptr) callers_sizes_[dim] = sizes_[dim];
    if (callers_strides_ != nullptr) callers_strides_[dim] = strides_[dim];
  }
}

Error resize_tensor(Tensor tensor, ArrayRef<SizesType> new_sizes) {
  if (new_sizes.size() > kTensorDimensionLimit) return Error::InvalidArgument;
  int64_t wide[kTensorDimensionLimit] = {};
  for (size_t dim = 0; dim < new_sizes.size(); ++dim) wide[dim] = new_sizes[dim];
  return resize_tensor(tensor, IntArrayRef(wide, new_sizes.size()));
}

}  // namespace stridewise

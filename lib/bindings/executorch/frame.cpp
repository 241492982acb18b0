#include "bindings/executorch/frame.h"

#include <executorch/runtime/core/exec_aten/util/tensor_util.h>

#include <algorithm>
#include <new>

namespace stridewise::executorch {
namespace {

et::Error resize(aten::TensorImpl* tensor, ArrayRef<SizesType> sizes) {
  return et::resize_tensor(aten::Tensor(tensor), aten::ArrayRef(sizes.data(), sizes.size()));
}

// ExecuTorch tells a tensor's capacity only by resizing it. `write_back` undoes that after a
// refusal.
bool has_room(void* tensor, IntArrayRef sizes) {
  SizesType narrow[kTensorDimensionLimit];
  std::ranges::transform(sizes, narrow, [](int64_t size) { return static_cast<SizesType>(size); });
  return resize(static_cast<aten::TensorImpl*>(tensor), {narrow, sizes.size()}) == et::Error::Ok;
}

}  // namespace

Tensor Frame::add(const aten::Tensor& tensor) {
  aten::TensorImpl* const theirs = tensor.unsafeGetTensorImpl();
  const auto type = static_cast<ScalarType>(theirs->scalar_type());
  has_foreign_dtype_ |= element_size(type) == 0;
  OptionalArrayRef<DimOrderType> order;
  if (theirs->dim_order().data() != nullptr) order = theirs->dim_order();
  Slot* const slot =
      new (slots_ + count_) Slot{{type, theirs->sizes(), theirs->mutable_data(), order,
                                  static_cast<TensorShapeDynamism>(theirs->shape_dynamism())},
                                 theirs};
  slot->impl.set_owner(theirs, has_room);
  return *new (handles_ + count_++) Tensor(&slot->impl);
}

TensorList Frame::add(aten::ArrayRef<aten::Tensor> tensors) {
  const Tensor* const first = handles_ + count_;
  for (const aten::Tensor& tensor : tensors) add(tensor);
  return {first, tensors.size()};
}

TensorOptList Frame::add(aten::ArrayRef<std::optional<aten::Tensor>> tensors) {
  const std::optional<Tensor>* const first = optionals_ + optional_count_;
  for (const std::optional<aten::Tensor>& tensor : tensors)
    new (optionals_ + optional_count_++)
        std::optional(tensor ? std::optional(add(*tensor)) : std::nullopt);
  return {first, tensors.size()};
}

bool Frame::works_in_place() const {
  const Tensor& out = handles_[count_ - 1];
  return std::any_of(handles_, handles_ + count_ - 1, [&](const Tensor& each) {
    return each.const_data_ptr() == out.const_data_ptr() && each.dtype() == out.dtype() &&
           each.dim_order() == out.dim_order() &&
           (each.sizes() == out.sizes() || out.shape_dynamism() != TensorShapeDynamism::STATIC);
  });
}

et::Error Frame::write_back() const {
  for (size_t i = 0; i < count_; ++i) {
    const Tensor& ours = handles_[i];
    if (ours.shape_dynamism() == TensorShapeDynamism::STATIC || ours.defect() ||
        ours.sizes() == slots_[i].theirs->sizes()) {
      continue;
    }
    if (const et::Error error = resize(slots_[i].theirs, ours.sizes()); error != et::Error::Ok)
      return error;
  }
  return et::Error::Ok;
}

}  // namespace stridewise::executorch

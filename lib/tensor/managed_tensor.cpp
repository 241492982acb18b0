#include <stridewise/managed_tensor.h>

#include <new>
#include <utility>

#include "tensor/message.h"

namespace stridewise {
namespace {

// A TensorImpl may get its data later; a ManagedTensor may not.
TensorImpl require_data(TensorImpl impl) {
  const Tensor tensor(&impl);
  if (tensor.numel() == 0 || tensor.const_data_ptr() != nullptr) return impl;
  return TensorImpl(Defect{"the element count must be 0 if the data is null", tensor.numel()});
}

}  // namespace

struct ManagedTensor::State {
  TensorImpl impl;
  char message[96] = {};
};

ManagedTensor::ManagedTensor(const TensorImpl& impl) : state_(new(std::nothrow) State{impl}) {
  if (state_ != nullptr && impl.defect()) {
    internal::write_message(state_->message, sizeof state_->message, {impl.defect()});
  }
}

ManagedTensor::ManagedTensor(void* data, ArrayRef<SizesType> sizes, ScalarType type)
    : ManagedTensor(require_data(
          TensorImpl(type, sizes, data, std::nullopt, TensorShapeDynamism::DYNAMIC_BOUND))) {}

Result<ManagedTensor> ManagedTensor::create(void* data, size_t data_bytes,
                                            ArrayRef<SizesType> sizes, ScalarType type,
                                            OptionalArrayRef<DimOrderType> dim_order,
                                            TensorShapeDynamism dynamism) {
  TensorImpl impl = require_data(TensorImpl(type, sizes, data, dim_order, dynamism));
  if (impl.defect()) return {Error::InvalidArgument, impl.defect().rule};
  if (Tensor(&impl).nbytes() > data_bytes) {
    return {Error::InvalidArgument, "data_bytes must hold every element"};
  }
  ManagedTensor managed(impl);
  if (managed.state_ == nullptr) return {Error::MemoryAllocationFailed, "out of memory"};
  return managed;
}

ManagedTensor::ManagedTensor(ManagedTensor&& other) noexcept
    : state_(std::exchange(other.state_, nullptr)) {}

ManagedTensor& ManagedTensor::operator=(ManagedTensor&& other) noexcept {
  if (this != &other) delete std::exchange(state_, std::exchange(other.state_, nullptr));
  return *this;
}

ManagedTensor::~ManagedTensor() { delete state_; }

Tensor ManagedTensor::get_tensor() const& {
  return Tensor(state_ != nullptr ? &state_->impl : nullptr);
}

Error ManagedTensor::error() const {
  return get_tensor().defect() ? Error::InvalidArgument : Error::Ok;
}

const char* ManagedTensor::error_message() const {
  return state_ != nullptr ? state_->message : "the tensor was moved away, or memory ran out";
}

}  // namespace stridewise

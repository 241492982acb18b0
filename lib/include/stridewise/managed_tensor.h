// A tensor that owns its metadata, for callers who would rather not keep a TensorImpl.
#pragma once

#include <stridewise/tensor.h>

namespace stridewise {

/// Owns the metadata and not the data. It is the one part of the library that allocates.
class ManagedTensor {
 public:
  /// A contiguous, resizable tensor; `data` must have room for `sizes`. With bad arguments,
  /// `error()` and `error_message()` say why, and every kernel refuses the tensor.
  ManagedTensor(void* data, ArrayRef<SizesType> sizes, ScalarType type);

  /// As the constructor, but also checks that the tensor fits in the `data_bytes` at `data`. No
  /// `dim_order` is contiguous.
  static Result<ManagedTensor> create(
      void* data, size_t data_bytes, ArrayRef<SizesType> sizes, ScalarType type,
      OptionalArrayRef<DimOrderType> dim_order = std::nullopt,
      TensorShapeDynamism dynamism = TensorShapeDynamism::DYNAMIC_BOUND);

  /// Handles follow the move. What is left behind gives a tensor that every kernel refuses.
  ManagedTensor(ManagedTensor&& other) noexcept;
  /// Ends the life of the handles that this object gave before.
  ManagedTensor& operator=(ManagedTensor&& other) noexcept;
  ~ManagedTensor();

  /// A handle, good for as long as this object or the one it is moved to.
  Tensor get_tensor() const&;
  /// A temporary's handle would dangle.
  Tensor get_tensor() const&& = delete;

  Error error() const;
  /// Names the argument, its value and the rule; empty if there is no error.
  const char* error_message() const;

 private:
  struct State;

  explicit ManagedTensor(const TensorImpl& impl);

  State* state_;
};

}  // namespace stridewise

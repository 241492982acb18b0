// Dense tensors in any dim order, over data that the caller owns.
#pragma once

#include <stridewise/array_ref.h>
#include <stridewise/dim_order.h>
#include <stridewise/error.h>
#include <stridewise/scalar_type.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace stridewise {

enum class TensorShapeDynamism : uint8_t {
  /// Keeps its sizes.
  STATIC,
  /// Takes any sizes of the same rank within its capacity.
  DYNAMIC_BOUND,
  /// The same as DYNAMIC_BOUND, as in ExecuTorch: the library never allocates data.
  DYNAMIC_UNBOUND,
};

/// What is wrong with a tensor or with new sizes. The rule that is broken, and by what value.
struct Defect {
  const char* rule = nullptr;
  int64_t value = 0;

  explicit operator bool() const { return rule != nullptr; }
};

/// A tensor's metadata, which the caller keeps wherever it likes; it uses no heap.
///
/// The constructors check their arguments once. Bad ones give a malformed tensor: it has rank 0, no
/// elements and no data, `defect()` says why, and every kernel refuses it.
class TensorImpl {
 public:
  using SizesType = stridewise::SizesType;
  using StridesType = stridewise::StridesType;
  using DimOrderType = stridewise::DimOrderType;

  /// ExecuTorch's form. Each array has `dim` entries. A null `dim_order` is contiguous; `strides`,
  /// if given, must be those of the order. A change of sizes updates `sizes` and `strides`, which
  /// must therefore outlive a dynamic tensor. Those of a static one are never written.
  ///
  /// The type of `dim` is deduced so that a braced list, such as `{3}` or `{}`, is never a rank.
  template <std::convertible_to<std::ptrdiff_t> Rank>
  TensorImpl(ScalarType type, Rank dim, SizesType* sizes, void* data = nullptr,
             const DimOrderType* dim_order = nullptr, StridesType* strides = nullptr,
             TensorShapeDynamism dynamism = TensorShapeDynamism::STATIC)
      : data_(data),
        type_(type),
        dynamism_(dynamism),
        callers_sizes_(sizes),
        callers_strides_(strides) {
    initialize_from_callers_arrays(static_cast<size_t>(dim), dim_order);
  }

  /// Copies the lists. No `dim_order` is contiguous. `capacity` is how many elements `data` has
  /// room for, if that is more than `sizes` asks.
  TensorImpl(ScalarType type, ArrayRef<SizesType> sizes, void* data,
             OptionalArrayRef<DimOrderType> dim_order = std::nullopt,
             TensorShapeDynamism dynamism = TensorShapeDynamism::STATIC,
             std::optional<int64_t> capacity = std::nullopt);

  /// A malformed tensor.
  constexpr explicit TensorImpl(Defect defect)
      : defect_(defect.rule != nullptr ? defect : Defect{"a tensor must have sizes", 0}) {}

  const Defect& defect() const { return defect_; }

  /// Why this well-formed tensor cannot take `sizes`, if it cannot.
  Defect check_resize(IntArrayRef sizes) const;
  /// Takes sizes that `check_resize` accepts. If it has them already, nothing is written.
  void resize_nocheck(IntArrayRef sizes);

  /// Points a well-formed tensor at other data, with room for its capacity.
  void set_data(void* data) {
    if (!defect_) data_ = data;
  }

  /// For data whose owner alone knows how much room it has. Where a dynamic tensor is to pass its
  /// capacity, `has_room(owner, sizes)` decides.
  using HasRoom = bool (*)(void* owner, IntArrayRef sizes);
  void set_owner(void* owner, HasRoom has_room) {
    owner_ = owner;
    has_room_ = has_room;
  }

 private:
  friend class Tensor;

  Defect initialize(ArrayRef<SizesType> sizes, OptionalArrayRef<DimOrderType> dim_order,
                    std::optional<int64_t> capacity);
  void initialize_from_callers_arrays(size_t rank, const DimOrderType* dim_order);
  // The first dimension whose size is not that in `sizes`, or the rank.
  size_t first_change(IntArrayRef sizes) const;

  void* data_ = nullptr;
  int64_t numel_ = 0;
  int64_t capacity_ = 0;
  ScalarType type_ = ScalarType::Byte;
  TensorShapeDynamism dynamism_ = TensorShapeDynamism::STATIC;
  uint8_t rank_ = 0;
  uint8_t element_size_ = 1;
  // Kernels read these checked copies, so nothing that happens to the caller's arrays can send
  // them out of bounds.
  DimOrderType dim_order_[kTensorDimensionLimit] = {};
  SizesType sizes_[kTensorDimensionLimit] = {};
  StridesType strides_[kTensorDimensionLimit] = {};
  SizesType* callers_sizes_ = nullptr;
  StridesType* callers_strides_ = nullptr;
  void* owner_ = nullptr;
  HasRoom has_room_ = nullptr;
  Defect defect_;
};

namespace internal {
inline constexpr TensorImpl kNoTensor(Defect{"a handle must hold the address of a TensorImpl", 0});
}

/// A handle to a `TensorImpl`, as cheap as a pointer. Copies see each other's resizes.
class Tensor {
 public:
  using SizesType = stridewise::SizesType;
  using StridesType = stridewise::StridesType;
  using DimOrderType = stridewise::DimOrderType;

  /// `impl` must outlive the handle. Null gives a malformed tensor.
  explicit Tensor(TensorImpl* impl)
      // Nothing writes to a malformed tensor.
      : impl_(impl != nullptr ? impl : const_cast<TensorImpl*>(&internal::kNoTensor)) {}

  std::ptrdiff_t dim() const { return impl_->rank_; }
  /// `dim()`, unsigned.
  size_t rank() const { return impl_->rank_; }
  /// `dim` must be from 0 to `dim() - 1`.
  std::ptrdiff_t size(std::integral auto dim) const { return sizes()[static_cast<size_t>(dim)]; }
  std::ptrdiff_t stride(std::integral auto dim) const {
    return strides()[static_cast<size_t>(dim)];
  }

  ArrayRef<SizesType> sizes() const { return {impl_->sizes_, rank()}; }
  /// In elements. A size of 0 counts as 1.
  ArrayRef<StridesType> strides() const { return {impl_->strides_, rank()}; }
  ArrayRef<DimOrderType> dim_order() const { return {impl_->dim_order_, rank()}; }

  int64_t numel() const { return impl_->numel_; }
  /// The most elements that a resize may ask for.
  int64_t capacity() const { return impl_->capacity_; }
  size_t element_size() const { return impl_->element_size_; }
  size_t nbytes() const { return static_cast<size_t>(numel()) * element_size(); }
  ScalarType scalar_type() const { return impl_->type_; }
  ScalarType dtype() const { return impl_->type_; }
  TensorShapeDynamism shape_dynamism() const { return impl_->dynamism_; }
  const Defect& defect() const { return impl_->defect_; }

  /// The data, with no check of `T`; `make_tensor_accessor` checks.
  template <typename T = void>
  const T* const_data_ptr() const {
    return static_cast<const T*>(impl_->data_);
  }
  template <typename T = void>
  T* mutable_data_ptr() const {
    return static_cast<T*>(impl_->data_);
  }

  TensorImpl* unsafeGetTensorImpl() const { return impl_; }  // NOLINT(*-naming): ExecuTorch's name.

 private:
  TensorImpl* impl_;
};

using TensorList = ArrayRef<Tensor>;
using TensorOptList = ArrayRef<std::optional<Tensor>>;

/// Gives `tensor` new sizes of the same rank. Its dim order stays and its strides follow; its data
/// does not move. Returns `InvalidArgument`, having changed nothing, if the tensor is malformed, is
/// static and has other sizes, or lacks the capacity, or if a size is negative or a stride would
/// not fit `StridesType`.
[[nodiscard]] Error resize_tensor(Tensor tensor, ArrayRef<SizesType> new_sizes);

/// The same, for 64-bit sizes. Those that do not fit `SizesType` are refused.
template <ContiguousListOf<int64_t> Sizes>
[[nodiscard]] Error resize_tensor(Tensor tensor, const Sizes& new_sizes) {
  TensorImpl& impl = *tensor.unsafeGetTensorImpl();
  if (impl.defect() || impl.check_resize(new_sizes)) return Error::InvalidArgument;
  impl.resize_nocheck(new_sizes);
  return Error::Ok;
}

}  // namespace stridewise

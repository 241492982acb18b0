// The library's tensors for those on the stack of one call from ExecuTorch.
#pragma once

#include <executorch/runtime/core/evalue.h>
#include <stridewise/tensor.h>

#include <optional>

namespace stridewise::executorch {

namespace et = ::executorch::runtime;
namespace aten = ::executorch::aten;

class Frame {
 public:
  struct Slot {
    TensorImpl impl;
    aten::TensorImpl* theirs;
  };

  /// Memory for so many tensors, which is not touched until it is used.
  template <size_t Count>
  struct Room {
    alignas(Slot) std::byte slots[Count * sizeof(Slot)];
    alignas(Tensor) std::byte handles[Count * sizeof(Tensor)];
    alignas(Tensor) std::byte optionals[Count * sizeof(std::optional<Tensor>)];
  };

  /// `room` has a place for each tensor, and for each none in a list.
  template <size_t Count>
  explicit Frame(Room<Count>& room)
      : slots_(reinterpret_cast<Slot*>(room.slots)),
        handles_(reinterpret_cast<Tensor*>(room.handles)),
        optionals_(reinterpret_cast<std::optional<Tensor>*>(room.optionals)) {}

  Tensor add(const aten::Tensor& tensor);
  TensorList add(aten::ArrayRef<aten::Tensor> tensors);
  TensorOptList add(aten::ArrayRef<std::optional<aten::Tensor>> tensors);

  /// Whether a tensor has a dtype that the library lacks, such as a quantized one.
  bool has_foreign_dtype() const { return has_foreign_dtype_; }

  /// Whether the last tensor has the very elements of an earlier one, as an out may in PyTorch.
  bool works_in_place() const;

  /// Gives ExecuTorch's tensors the sizes that the kernel left.
  et::Error write_back() const;

 private:
  Slot* slots_;
  Tensor* handles_;
  std::optional<Tensor>* optionals_;
  size_t count_ = 0;
  size_t optional_count_ = 0;
  bool has_foreign_dtype_ = false;
};

}  // namespace stridewise::executorch

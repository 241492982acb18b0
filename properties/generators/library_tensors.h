// Gives the tensors that a generator describes the library's types.
#pragma once

#include <stridewise/stridewise.h>

#include <vector>

#include "oracles/case/choices.h"
#include "oracles/case/tensor.h"

namespace stridewise::suite {

// The arguments of a TensorImpl's constructor, malformed or not. `data` has the alignment that was
// described, and may not be read or written.
struct Metadata {
  static constexpr int64_t kAddressableBytes = 1 << 16;

  explicit Metadata(const Tensor& tensor)
      : type(static_cast<ScalarType>(tensor.dtype)),
        sizes(tensor.sizes.begin(), tensor.sizes.end()),
        order(tensor.order.begin(), tensor.order.end()),
        data(tensor.null ? nullptr : addresses + tensor.offset_bytes),
        dynamism(tensor.dynamic ? TensorShapeDynamism::DYNAMIC_BOUND
                                : TensorShapeDynamism::STATIC) {}

  TensorImpl make() const { return {type, sizes, data, order, dynamism}; }

  ScalarType type;
  std::vector<SizesType> sizes;
  std::vector<DimOrderType> order;
  void* data;
  TensorShapeDynamism dynamism;

 private:
  alignas(64) static inline std::byte addresses[kAddressableBytes];
};

// A well-formed tensor that owns its data. It converts to what a kernel takes.
class OwnedTensor {
 public:
  // Its bytes are random ones that follow from `seed`.
  OwnedTensor(const Tensor& described, uint64_t seed)
      : bytes_(static_cast<size_t>(described.capacity() * element_bytes(described.dtype))),
        impl_(over(Metadata(described), wrapped(described.capacity()))) {
    SeededChoices random(seed);
    for (uint8_t& byte : bytes_) byte = static_cast<uint8_t>(random.word());
  }
  OwnedTensor(const OwnedTensor&) = delete;
  OwnedTensor& operator=(const OwnedTensor&) = delete;

  operator stridewise::Tensor&() { return handle_; }
  const stridewise::Tensor* operator->() const { return &handle_; }

  // All that it has room for, in the order of memory.
  const std::vector<uint8_t>& bytes() const { return bytes_; }

 private:
  TensorImpl over(const Metadata& given, int64_t capacity) {
    return {given.type, given.sizes, bytes_.data(), given.order, given.dynamism, capacity};
  }

  std::vector<uint8_t> bytes_;
  TensorImpl impl_;
  stridewise::Tensor handle_{&impl_};
};

template <class List>
Ints ints_of(const List& list) {
  return {list.begin(), list.end()};
}

}  // namespace stridewise::suite

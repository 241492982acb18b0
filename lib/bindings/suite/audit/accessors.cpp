#include <stridewise/tensor_accessor.h>

#include <utility>

#include "bindings/suite/audit/audit.h"

namespace stridewise::adapter {
namespace {

template <typename T, size_t N>
const T* last_element(const TensorAccessor<T, N>& accessor) {
  if constexpr (N == 0) {
    return &*accessor;
  } else if constexpr (N == 1) {
    return &accessor[accessor.size(0) - 1];
  } else {
    return last_element(accessor[accessor.size(0) - 1]);
  }
}

template <typename T, size_t N>
void audit_accessor(const Description& given, const Tensor& tensor, ScalarType stored) {
  const auto made = make_tensor_accessor<T, N>(tensor);
  const auto address = reinterpret_cast<uintptr_t>(given.data);
  require(made.ok() == (!tensor.defect() && given.sizes.size() == N && given.type == stored &&
                        address != 0 && address % alignof(T) == 0),
          "an accessor is given just for the right rank and dtype, and for aligned data");
  if (!made.ok()) return;

  int64_t last = 0;
  for (size_t dim = 0; dim != N; ++dim) {
    require(made->size(dim) == given.sizes[dim] && made->stride(dim) == given.strides[dim],
            "an accessor has the tensor's sizes and strides");
    last += (given.sizes[dim] - 1) * given.strides[dim];
  }
  if (tensor.numel() == 0) return;
  TensorAccessor<T, N> accessor = *made;
  const T* const first = static_cast<const T*>(given.data);
  require(last_element(accessor) - first == last, "an accessor follows the strides");
  if constexpr (N == 0) require(&*accessor == first, "an accessor of rank 0 is the element");
  if constexpr (N == 2) require(&accessor[0][0] == first, "an accessor starts at the data");
}

template <typename T>
void audit_ranks(const Description& given, const Tensor& tensor, ScalarType stored) {
  [&]<size_t... Rank>(std::index_sequence<Rank...>) {
    (audit_accessor<T, Rank>(given, tensor, stored), ...);
  }(std::make_index_sequence<4>());
}

}  // namespace

void audit_accessors(const Description& given) {
  TensorImpl impl = given.make();
  const Tensor tensor(&impl);
  // Two types of one width, so that a check of the width alone would show.
  audit_ranks<float>(given, tensor, ScalarType::Float);
  audit_ranks<const int32_t>(given, tensor, ScalarType::Int);
}

}  // namespace stridewise::adapter

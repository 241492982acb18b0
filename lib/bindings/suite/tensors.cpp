#include "bindings/suite/tensors.h"

#include <utility>

namespace stridewise::adapter {
namespace {

template <typename Narrow>
bool narrow(const int64_t* entries, size_t count, std::vector<Narrow>& narrowed) {
  narrowed.resize(count);
  for (size_t i = 0; i < count; ++i) {
    if (!std::in_range<Narrow>(entries[i])) return false;
    narrowed[i] = static_cast<Narrow>(entries[i]);
  }
  return true;
}

size_t count_tensors(const StridewiseArgument& argument) {
  if (argument.kind == STRIDEWISE_ARGUMENT_TENSOR) return 1;
  return argument.kind == STRIDEWISE_ARGUMENT_TENSORS ? argument.count : 0;
}

}  // namespace

const char* Tensors::add(const StridewiseTensor& tensor) {
  if (!std::in_range<int8_t>(tensor.dtype)) return "a dtype code does not fit ScalarType";
  if (!narrow(tensor.sizes, tensor.rank, sizes_)) return "a size does not fit SizesType";
  if (!narrow(tensor.dim_order, tensor.dim_order_count, dim_order_)) {
    return "a dim order entry does not fit DimOrderType";
  }
  impls_.emplace_back(
      static_cast<ScalarType>(tensor.dtype), sizes_, tensor.data, dim_order_,
      tensor.dynamic ? TensorShapeDynamism::DYNAMIC_BOUND : TensorShapeDynamism::STATIC,
      tensor.capacity);
  return nullptr;
}

const char* Tensors::load(const StridewiseCall& call) {
  impls_.clear();
  handles_.clear();
  optionals_.clear();
  starts_.clear();
  for (size_t position = 0; position <= call.argument_count; ++position) {
    const bool is_out = position == call.argument_count;
    const StridewiseTensor* tensors = is_out ? call.outs : call.arguments[position].tensors;
    const size_t count = is_out ? call.out_count : count_tensors(call.arguments[position]);
    starts_.push_back(impls_.size());
    for (size_t i = 0; i < count; ++i) {
      if (const char* why = add(tensors[i])) return why;
      optionals_.emplace_back();
      if (tensors[i].dtype != STRIDEWISE_NO_TENSOR) optionals_.back().emplace(nullptr);
    }
  }
  starts_.push_back(impls_.size());
  for (size_t i = 0; i < impls_.size(); ++i) {
    handles_.emplace_back(&impls_[i]);
    if (optionals_[i]) optionals_[i] = handles_[i];
  }
  return nullptr;
}

void Tensors::store_outs(StridewiseCall& call) const {
  const TensorList results = outs();
  for (size_t i = 0; i < results.size(); ++i) {
    // A malformed tensor has rank 0.
    for (size_t dim = 0; dim < results[i].rank(); ++dim) {
      call.outs[i].sizes[dim] = results[i].size(dim);
      call.outs[i].strides[dim] = results[i].stride(dim);
    }
  }
}

}  // namespace stridewise::adapter

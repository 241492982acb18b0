// The library's tensors for the tensors of one boxed call.
#pragma once

#include <stridewise/target.h>
#include <stridewise/tensor.h>

#include <vector>

namespace stridewise::adapter {

/// Keeps its storage from call to call, since allocating is slow under sanitizers.
class Tensors {
 public:
  /// Converts the tensors of `call`, malformed or not. Returns why not if the library's types
  /// cannot hold one of them, and otherwise null.
  const char* load(const StridewiseCall& call);

  /// The tensors of the argument at `position`.
  TensorList argument(size_t position) const {
    return TensorList(handles_).slice(starts_[position], starts_[position + 1] - starts_[position]);
  }
  /// The same for a list that may hold none.
  TensorOptList optional_argument(size_t position) const {
    return TensorOptList(optionals_).slice(starts_[position], argument(position).size());
  }
  TensorList outs() const { return argument(starts_.size() - 2); }

  /// Writes the sizes and strides of each well-formed out back to `call`.
  void store_outs(StridewiseCall& call) const;

 private:
  const char* add(const StridewiseTensor& tensor);

  std::vector<TensorImpl> impls_;
  std::vector<Tensor> handles_;
  std::vector<std::optional<Tensor>> optionals_;
  // Where the tensors of each argument start, then the outs, then the end.
  std::vector<size_t> starts_;
  // Of the tensor that is being added.
  std::vector<SizesType> sizes_;
  std::vector<DimOrderType> dim_order_;
};

}  // namespace stridewise::adapter

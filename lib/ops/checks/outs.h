// Checks that outs can take their results, and only then resizes them.
//
// Preparing is a kernel's last check: after it the kernel must not refuse. Each function returns
// false if an out is unfit, having recorded why in the context and changed nothing.
#pragma once

#include <stridewise/context.h>
#include <stridewise/tensor.h>

#include <new>

#include "ops/checks/arguments.h"
#include "ops/checks/shape.h"

namespace stridewise::internal {

/// A list of tensors while a kernel gathers it.
template <size_t Most>
class TensorsOf {
 public:
  void push_back(const Tensor& tensor) {
    precondition(count_ < Most);
    new (bytes_ + count_++ * sizeof(Tensor)) Tensor(tensor);
  }
  const Tensor* data() const { return reinterpret_cast<const Tensor*>(bytes_); }
  size_t size() const { return count_; }

 private:
  size_t count_ = 0;
  alignas(Tensor) std::byte bytes_[Most * sizeof(Tensor)];
};

/// `out` is well formed, and a result of dtype `result` can be cast to its dtype.
bool check_castable(KernelRuntimeContext& ctx, ScalarType result, const Tensor& out);

/// Resizes `out` to `sizes` if it is well formed, has that `dtype`, can take the sizes, has data
/// unless the result is empty, and the result's bytes overlap none of the checked `inputs`. Where
/// any dtype will do, pass the out's own.
bool prepare_out(KernelRuntimeContext& ctx, const Tensor& out, IntArrayRef sizes, ScalarType dtype,
                 const TensorList& inputs);

/// As `prepare_out`, and at those sizes `out` must be laid out as `dim_order`, which has an entry
/// for each. Where the dimensions of size 1 stand makes no difference.
bool prepare_out_in_order(KernelRuntimeContext& ctx, const Tensor& out, IntArrayRef sizes,
                          ScalarType dtype, const TensorList& inputs, const Dims& dim_order);

/// For a kernel that writes to `self`: the checked `input` shares no byte with the checked `self`.
bool check_apart_from_self(KernelRuntimeContext& ctx, const Name& name, const Tensor& input,
                           const Tensor& self);

/// Refers to a function from an out's position in its list to its sizes.
class ShapeOfOut {
 public:
  template <typename Function>
  ShapeOfOut(const Function& function)
      : function_(&function), call_([](const void* erased, size_t position) -> Shape {
          return (*static_cast<const Function*>(erased))(position);
        }) {}

  Shape operator()(size_t position) const { return call_(function_, position); }

 private:
  const void* function_;
  Shape (*call_)(const void*, size_t);
};

/// As `prepare_out` for exactly `count` outs, whose results must not overlap each other either.
/// Resizes all or none. `shape_of` is asked several times for each out.
bool prepare_outs(KernelRuntimeContext& ctx, TensorList outs, int64_t count, ShapeOfOut shape_of,
                  ScalarType dtype, const TensorList& inputs);

}  // namespace stridewise::internal

// The checks on inputs, dims and sizes that kernels share.
//
// Each returns false or nothing if the argument is bad, having recorded why in the context.
#pragma once

#include <stridewise/context.h>
#include <stridewise/tensor.h>

#include <optional>

#include "ops/checks/refuse.h"

namespace stridewise::internal {

/// The tensor is well formed. Nothing else about a tensor means anything until this has passed.
inline bool check_well_formed(KernelRuntimeContext& ctx, const Name& name, const Tensor& tensor) {
  return !tensor.defect() || refuse(ctx, {name, Rule::WellFormed, tensor.defect().value},
                                    {" is malformed: ", tensor.defect()});
}

/// Says why a tensor fails `check_input`.
[[gnu::cold]] bool refuse_input(KernelRuntimeContext& ctx, const Name& name, const Tensor& input);

/// The tensor is well formed, and has data unless it is empty.
inline bool check_input(KernelRuntimeContext& ctx, const Name& name, const Tensor& input) {
  return (!input.defect() && (input.const_data_ptr() != nullptr || input.numel() == 0)) ||
         refuse_input(ctx, name, input);
}

/// `check_input` for each entry.
bool check_inputs(KernelRuntimeContext& ctx, const char* name, TensorList inputs);

/// An integer is within `bound`, which has a least number.
inline bool check_value(KernelRuntimeContext& ctx, const Name& name, int64_t value, Bound bound) {
  return bound.contains(value) || refuse_value(ctx, name, value, bound);
}

/// The rank of a checked tensor is within `bound`, which is `at_least`, `at_most` or two ranks.
inline bool check_rank(KernelRuntimeContext& ctx, const Name& name, const Tensor& tensor,
                       Bound bound) {
  return bound.contains(tensor.dim()) || refuse_rank(ctx, name, tensor, bound);
}

/// A list with an entry for each dimension of the result is short enough.
bool check_rank(KernelRuntimeContext& ctx, const char* name, IntArrayRef list);

/// No entry is negative.
bool check_not_negative(KernelRuntimeContext& ctx, const char* name, IntArrayRef list);

/// A dim from `-rank` to `rank - 1`, as one from 0. Where PyTorch lets a tensor of rank 0 take the
/// dims 0 and -1, pass a rank of 1.
inline std::optional<size_t> wrap_dim(KernelRuntimeContext& ctx, const Name& name, int64_t dim,
                                      size_t rank) {
  const auto count = static_cast<int64_t>(rank);
  if (dim >= -count && dim < count) return static_cast<size_t>(dim < 0 ? dim + count : dim);
  refuse_position(ctx, name, dim, count);
  return std::nullopt;
}

/// Distinct dims, each from 0.
struct Dims {
  const DimOrderType* begin() const { return entries; }
  const DimOrderType* end() const { return entries + count; }
  bool contains(size_t dim) const { return (mask >> dim & 1U) != 0; }

  DimOrderType entries[kTensorDimensionLimit] = {};
  size_t count = 0;
  uint32_t mask = 0;
};

/// `wrap_dim` for each entry; no dimension may be named twice. `rank` is within the limit.
std::optional<Dims> wrap_dims(KernelRuntimeContext& ctx, const char* name, IntArrayRef dims,
                              size_t rank);

/// A `dim_order` argument: a permutation of `rank` dims, none negative. None is contiguous.
std::optional<Dims> read_dim_order(KernelRuntimeContext& ctx, OptionalIntArrayRef dim_order,
                                   size_t rank);

/// `size * factor`, if that is a size that a tensor can have. Neither is negative. `name` is the
/// factor's.
std::optional<int64_t> multiply_size(KernelRuntimeContext& ctx, const Name& name, int64_t size,
                                     int64_t factor);

/// The product of sizes that are not negative, or INT64_MAX if it is more than that.
int64_t count_elements(IntArrayRef sizes);

}  // namespace stridewise::internal

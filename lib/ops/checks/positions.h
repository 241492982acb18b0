// Checks and resolves the arguments that pick positions along one dimension.
//
// Each returns nothing or false if the argument is bad, having recorded why in the context.
#pragma once

#include <stridewise/context.h>
#include <stridewise/tensor.h>

#include <optional>

#include "tensor/message.h"

namespace stridewise::internal {

/// Checks `self`, which must not have rank 0, and gives `dim` as one of its dimensions from 0.
std::optional<size_t> check_input_and_dim(KernelRuntimeContext& ctx, const Tensor& self,
                                          int64_t dim);

/// The rank to wrap dims with, where PyTorch lets a tensor of rank 0 take the dims 0 and -1.
inline size_t rank_or_one(const Tensor& tensor) { return tensor.rank() == 0 ? 1 : tensor.rank(); }

/// A step or a factor is at least 1.
bool check_positive(KernelRuntimeContext& ctx, const char* name, int64_t value);

/// An `index` from `-size` to `size - 1`, as one from 0.
std::optional<int64_t> wrap_index(KernelRuntimeContext& ctx, int64_t index, int64_t size);

/// `length` positions, from `start` and `step` apart.
struct Slice {
  int64_t start;
  int64_t length;
  int64_t step;
};

/// Python's `[start:end:step]` of `size` positions. The step must be positive.
std::optional<Slice> resolve_slice(KernelRuntimeContext& ctx, std::optional<int64_t> start,
                                   std::optional<int64_t> end, int64_t step, int64_t size);

enum class Negatives : uint8_t { Refused, Wrap };

/// The checked tensor `index` is Long or Int, and each of its entries is below `size`, and at least
/// 0 or, if negative ones wrap, `-size`.
bool check_indices(KernelRuntimeContext& ctx, const Name& name, const Tensor& index, int64_t size,
                   Negatives negatives = Negatives::Refused);

}  // namespace stridewise::internal

// How a kernel says no.
//
// Each function records `InvalidArgument`, and returns false for checks to pass on.
#pragma once

#include <stridewise/context.h>
#include <stridewise/scalar.h>

#include "tensor/message.h"

namespace stridewise::internal {

using Rule = Refusal::Rule;
using Bound = Refusal::Bound;

constexpr Bound exactly(std::integral auto number) {
  return {static_cast<int64_t>(number), static_cast<int64_t>(number)};
}
constexpr Bound at_least(std::integral auto number) {
  return {.least = static_cast<int64_t>(number)};
}
constexpr Bound at_most(std::integral auto number) { return {0, static_cast<int64_t>(number)}; }

/// The message is the name of the argument and then `rest`, which gives its value and the rule:
/// `refuse(ctx, {"groups", Rule::Divides, groups}, {" = ", groups, " must divide ", channels})`.
[[gnu::cold]] bool refuse(KernelRuntimeContext& ctx, const Refusal& refusal,
                          std::initializer_list<Piece> rest);

/// The same, returning `out`, for a kernel to pass on.
inline Tensor& refuse(KernelRuntimeContext& ctx, Tensor& out, const Refusal& refusal,
                      std::initializer_list<Piece> rest) {
  refuse(ctx, refusal, rest);
  return out;
}

// These write the message from the bound, so the two cannot disagree.

/// An integer is outside `bound`, which has a least number.
[[gnu::cold]] bool refuse_value(KernelRuntimeContext& ctx, const Name& name, int64_t value,
                                Bound bound);

/// A dim or an index is not from `-count` to `count - 1`.
[[gnu::cold]] bool refuse_position(KernelRuntimeContext& ctx, const Name& name, int64_t position,
                                   int64_t count);

/// A tensor's rank is outside `bound`, which is `at_least`, `at_most` or two ranks.
[[gnu::cold]] bool refuse_rank(KernelRuntimeContext& ctx, const Name& name, const Tensor& tensor,
                               Bound bound);

/// A tensor's dtype is not `demand`, such as "a real dtype".
[[gnu::cold]] bool refuse_dtype(KernelRuntimeContext& ctx, const Name& name, const Tensor& tensor,
                                const char* demand);

/// An argument leads to a dtype in which the kernel cannot work, though PyTorch's may.
[[gnu::cold]] bool refuse_unsupported(KernelRuntimeContext& ctx, const Name& name, ScalarType type);

/// A Scalar is outside the range of a dtype. It returns `out`.
[[gnu::cold]] Tensor& refuse_unrepresentable(KernelRuntimeContext& ctx, Tensor& out,
                                             const char* name, const Scalar& value,
                                             ScalarType type);

/// A list lacks an entry for each dimension of `self`. `bound` is `exactly` or `at_least` its rank.
[[gnu::cold]] bool refuse_length(KernelRuntimeContext& ctx, const char* name, IntArrayRef list,
                                 Bound bound);

}  // namespace stridewise::internal

// The kernels that work on whole rows of a tensor. They keep the rules at the top of operators.h.
//
// Floats of 16 bits are summed as Float. There is no arithmetic on the Float8 types, and complex
// numbers are not supported, except by `any`.
#pragma once

#include <stridewise/array_ref.h>
#include <stridewise/context.h>
#include <stridewise/tensor.h>

#include <optional>
#include <tuple>

namespace stridewise {

// Reductions. Each makes one element of each row along the distinct dimensions `dim`, which stay
// with size 1 if `keepdim`. None means all, and so does an empty list, except to `any_dims_out`.

/// The terms are converted to the dtype of `out`. That is `dtype` if there is one, and otherwise
/// any to which the dtype of `self` can be cast, but for Bool.
Tensor& sum_dim_out(KernelRuntimeContext& ctx, const Tensor& self, OptionalIntArrayRef dim,
                    bool keepdim, std::optional<ScalarType> dtype, Tensor& out);

/// As `sum_dim_out`, in a floating dtype. Integers need `dtype`. The mean of no terms is NaN.
Tensor& mean_dim_out(KernelRuntimeContext& ctx, const Tensor& self, OptionalIntArrayRef dim,
                     bool keepdim, std::optional<ScalarType> dtype, Tensor& out);
Tensor& mean_dtype_out(KernelRuntimeContext& ctx, const Tensor& self,
                       std::optional<ScalarType> dtype, Tensor& out);

/// The greatest element, or NaN if there is one. No row is empty.
Tensor& amax_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef dim, bool keepdim,
                 Tensor& out);

/// Whether any element is not 0. `out` is Bool or Byte.
Tensor& any_all_out(KernelRuntimeContext& ctx, const Tensor& self, Tensor& out);
Tensor& any_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim, bool keepdim,
                Tensor& out);
Tensor& any_dims_out(KernelRuntimeContext& ctx, const Tensor& self, OptionalIntArrayRef dim,
                     bool keepdim, Tensor& out);

// Norms, of Half, BFloat16, Float and Double.

/// exp(x) over its sum along `dim`. With `half_to_float`, `self` is Half and `out` is Float.
Tensor& softmax_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim, bool half_to_float,
                    Tensor& out);

/// `(input - mean) * rstd * weight + bias`, where `rstd` is 1 / sqrt(variance + eps), over the last
/// dimensions, whose sizes are `normalized_shape`. `weight` and `bias` have those sizes; `mean` and
/// `rstd` have size 1 there. All have one dtype. A refusal calls the outs `out[0]` to `out[2]`.
std::tuple<Tensor&, Tensor&, Tensor&> native_layer_norm_out(
    KernelRuntimeContext& ctx, const Tensor& input, IntArrayRef normalized_shape,
    const std::optional<Tensor>& weight, const std::optional<Tensor>& bias, double eps, Tensor& out,
    Tensor& mean, Tensor& rstd);

}  // namespace stridewise

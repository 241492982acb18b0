// Softmax and layer norm.
#include <algorithm>

#include "convert/convert.h"
#include "convert/promotion.h"
#include "ops/kernel.h"
#include "rows/rows.h"

namespace stridewise {
namespace {

bool check_floats(KernelRuntimeContext& ctx, const char* name, const Tensor& tensor) {
  if (category(tensor.scalar_type()) != Category::Floating)
    return refuse_dtype(ctx, name, tensor, "a floating dtype");
  return has_arithmetic(tensor.scalar_type()) ||
         refuse_unsupported(ctx, name, tensor.scalar_type());
}

bool check_affine(KernelRuntimeContext& ctx, const char* name, const std::optional<Tensor>& tensor,
                  const Tensor& input, IntArrayRef sizes) {
  if (!tensor) return true;
  if (!check_input(ctx, name, *tensor)) return false;
  if (!std::ranges::equal(tensor->sizes(), sizes)) {
    return refuse(ctx, {name, Rule::Sizes},
                  {" has sizes ", tensor->sizes(), ", but must have normalized_shape, ", sizes});
  }
  return tensor->scalar_type() == input.scalar_type() ||
         refuse_dtype(ctx, name, *tensor, "that of input");
}

void normalize_layers(KernelRuntimeContext& ctx, const Tensor& input, IntArrayRef normalized_shape,
                      const std::optional<Tensor>& weight, const std::optional<Tensor>& bias,
                      double eps, TensorList outs) {
  if (!check_input(ctx, "input", input)) return;
  const size_t count = normalized_shape.size();
  if (count == 0 || count > input.rank() ||
      !std::ranges::equal(input.sizes().slice(input.rank() - count, count), normalized_shape)) {
    refuse(ctx, {"normalized_shape", Rule::Sizes},
           {" = ", normalized_shape, " must be one or more of the last sizes of input, ",
            input.sizes()});
    return;
  }
  if (!check_affine(ctx, "weight", weight, input, normalized_shape) ||
      !check_affine(ctx, "bias", bias, input, normalized_shape) ||
      !check_floats(ctx, "input", input)) {
    return;
  }

  const size_t first = input.rank() - count;
  const auto shape_of = [&](size_t position) {
    Shape sizes(input);
    for (size_t dim = first; position > 0 && dim < input.rank(); ++dim) sizes[dim] = 1;
    return sizes;
  };
  if (!prepare_outs(ctx, outs, 3, shape_of, input.scalar_type(),
                    {input, weight.value_or(input), bias.value_or(input)})) {
    return;
  }
  if (input.numel() == 0) {
    fill_with(ctx, outs[1], 0);
    fill_with(ctx, outs[2], __builtin_nan(""));
    return;
  }
  const Operand weights(weight.value_or(input));
  const Operand biases(bias.value_or(input));
  layer_norm(ctx,
             {Operand(input), weight ? &weights : nullptr, bias ? &biases : nullptr, eps,
              Operand(outs[0]), Operand(outs[1]), Operand(outs[2])},
             ~((1U << first) - 1));
}

}  // namespace

Tensor& softmax_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim, bool half_to_float,
                    Tensor& out) {
  if (!check_input(ctx, "self", self)) return out;
  const auto along = wrap_dim(ctx, "dim", dim, rank_or_one(self));
  if (!along) return out;
  if (half_to_float && self.scalar_type() != ScalarType::Half) {
    refuse_dtype(ctx, "self", self, "Half, since half_to_float is set");
    return out;
  }
  if (!check_floats(ctx, "self", self)) return out;
  const ScalarType dtype = half_to_float ? ScalarType::Float : self.scalar_type();
  if (!prepare_out(ctx, out, Shape(self), dtype, {self}) || out.numel() == 0) return out;
  softmax(ctx, Operand(self), 1U << *along, Operand(out));
  return out;
}

std::tuple<Tensor&, Tensor&, Tensor&> native_layer_norm_out(
    KernelRuntimeContext& ctx, const Tensor& input, IntArrayRef normalized_shape,
    const std::optional<Tensor>& weight, const std::optional<Tensor>& bias, double eps, Tensor& out,
    Tensor& mean, Tensor& rstd) {
  normalize_layers(ctx, input, normalized_shape, weight, bias, eps, {out, mean, rstd});
  return {out, mean, rstd};
}

}  // namespace stridewise

// The parts of a tensor that each have a scale and a zero point: all of it, its channels along an
// axis, or its tokens, which are its rows.
#pragma once

#include "oracles/specs/broadcast.h"
#include "oracles/specs/quantized/affine_draws.h"

namespace stridewise::suite::specs {

enum class Per { Tensor, TensorByTensors, Channel, Token };

inline constexpr Rule kOneScale{"scale.sizes", "scale and zero_point have one element each"};
inline constexpr Rule kAxisInRange{"axis.range", "axis is a dimension of input"};
inline constexpr Rule kScaleForEachChannel{
    "scales.sizes", "scales and zero_points have one element for each position along axis"};
inline constexpr Rule kScaleForEachToken{
    "scales.sizes", "scales and zero_points have the sizes of input, with 1 for the last"};

// The schemas have the scale second, and the zero point third.
constexpr size_t kScale = 1;
constexpr size_t kZeroPoint = 2;

inline const Tensor* tensor_at(const Case& call, size_t position) {
  const bool is_tensor = call.arguments[position].kind == Argument::Kind::Tensors;
  return is_tensor ? &call.tensors[position] : nullptr;
}

// Whether some scale, or some zero point, satisfies `predicate`. It is taken to hold of a tensor
// that is too large to look through.
template <class Predicate>
bool any_value_at(const Case& call, size_t position, Predicate predicate) {
  const Tensor* tensor = tensor_at(call, position);
  const Argument& argument = call.arguments[position];
  if (tensor == nullptr) {
    return argument.kind != Argument::Kind::None &&
           predicate(argument.kind == Argument::Kind::Real
                         ? Number::from_real(argument.real)
                         : Number::from_integer(argument.integer));
  }
  if (tensor->numel() == 0) return false;
  if (std::max(tensor->capacity(), tensor->numel()) > 1 << 22) return true;
  Case alone = call;
  for (Tensor& other : alone.inputs()) {
    other.null = &other != &alone.tensors[position];
    other.alias.reset();
  }
  const Bytes elements = elements_of(alone, static_cast<int64_t>(position));
  for (size_t at = 0; at < elements.size(); at += element_bytes(tensor->dtype)) {
    if (predicate(decode(tensor->dtype, &elements[at]))) return true;
  }
  return false;
}

inline Ints token_sizes(const Ints& sizes) {
  return with_replaced(sizes, std::ssize(sizes) - 1, 1);
}

struct Channels {
  std::string_view fault;  // the rule that the scales or zero points break, or kNoMeaning
  Wide count = 1;
  Ints order;  // of the input's dimensions, in which the channels come one after another
};

// PyTorch broadcasts scales of other sizes than these where it can, which nobody means.
inline Channels channels_of(const Case& call, Per per) {
  const Tensor& input = call.tensors[0];
  Channels channels{.order = ascending(input.rank())};
  if (per == Per::Tensor) return channels;
  const Tensor& scales = call.tensors[kScale];
  const Tensor* zero_points = tensor_at(call, kZeroPoint);
  const auto both = [&](auto predicate) {
    return predicate(scales) && (zero_points == nullptr || predicate(*zero_points));
  };
  // With narrower ones PyTorch's own steps overflow.
  if (!is_float(scales.dtype) || element_bytes(scales.dtype) < 4 ||
      (zero_points != nullptr && zero_points->dtype != Dtype::Int64 &&
       zero_points->dtype != Dtype::Int32))
    return {kNoMeaning};

  if (per == Per::TensorByTensors) {
    if (!both([](const Tensor& each) { return each.numel() == 1; })) return {kOneScale};
  } else if (per == Per::Channel) {
    const auto axis = wrap(call.integer("axis"), input.rank());
    if (!axis) return {kAxisInRange};
    channels.count = input.sizes[*axis];
    channels.order = with_inserted(without(channels.order, *axis), 0, *axis);
    if (!both([&](const Tensor& each) { return each.numel() == scales.numel(); }) ||
        (scales.numel() != channels.count && scales.numel() != 1 && channels.count != 1))
      return {kScaleForEachChannel};
    if (!both([&](const Tensor& each) { return each.sizes == Ints{input.sizes[*axis]}; }))
      return {kNoMeaning};
  } else {
    if (!broadcast_sizes(call.inputs())) return {kScaleForEachToken};
    if (input.rank() == 0 ||
        !both([&](const Tensor& each) { return each.sizes == token_sizes(input.sizes); }))
      return {kNoMeaning};
    channels.count = scales.numel();
  }
  return channels;
}

// Puts `formula(element, scale, zero point)` for each element of the input, all read in `dtype`.
template <class Formula>
void put_by_channel(Evaluation& evaluation, const Channels& channels, Dtype dtype,
                    Formula formula) {
  const Case& call = evaluation.call();
  const auto read = [&](size_t position) {
    const Argument& argument = call.arguments[position];
    if (const Tensor* tensor = tensor_at(call, position)) return evaluation.read(*tensor, dtype);
    return evaluation.read(argument.kind == Argument::Kind::None ? Argument::of_int(0) : argument,
                           dtype);
  };
  Reader elements = evaluation.read(call.tensors[0], dtype, channels.order);
  Reader scales = read(kScale);
  Reader zero_points = read(kZeroPoint);
  evaluation.set_order(0, channels.order);
  for (Wide channel = 0; channel < channels.count; ++channel) {
    // What is unusual about a result is told by its element alone.
    Interval scale = scales.next();
    Interval zero_point = zero_points.next();
    scale.origins = zero_point.origins = 0;
    for (Wide left = call.tensors[0].numel() / channels.count; left > 0; --left)
      evaluation.put(0, formula(elements.next(), scale, zero_point));
  }
}

// Draws the input, with scales and zero points in the dtypes that exported models give them.
inline void draw_channels(Draw& draw, Per per, Dtype quantized, bool may_lack_zero_points) {
  draw.enumerate_two_orders();
  Ints sizes = draw.sizes(draw.rank());
  if (!sizes.empty() && draw.rarely(4)) draw.lengthen(sizes, {std::ssize(sizes) - 1});
  draw.tensor("input", sizes);
  draw.set("dtype", static_cast<int64_t>(quantized));
  const QuantRange range = draw_range(draw, quantized);
  if (per == Per::Tensor) return draw_affine_arguments(draw, range);

  const Ints each = per == Per::Token     ? token_sizes(sizes)
                    : per == Per::Channel ? Ints{sizes[draw.set_dim("axis", std::ssize(sizes))]}
                    : draw.rarely(4)      ? Ints{}
                                          : Ints{1};
  const std::vector<Parameter>& parameters = draw.call().schema->parameters;
  draw_scales(draw, parameters[kScale].name, each,
              draw.rarely(per == Per::Channel ? 3 : 12) ? Dtype::Float32 : Dtype::Float64);
  if (may_lack_zero_points && draw.maybe(3)) return;
  draw_zero_points(draw, parameters[kZeroPoint].name, each,
                   draw.rarely(12) ? Dtype::Int32 : Dtype::Int64, range);
}

}  // namespace stridewise::suite::specs

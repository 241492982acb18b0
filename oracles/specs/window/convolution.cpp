// convolution, plain or transposed, over one to three axes, and its gradients.
#include "oracles/spec/evaluation.h"
#include "oracles/spec/facts.h"
#include "oracles/specs/arithmetic/dtypes.h"
#include "oracles/specs/window/convolution_sums.h"
#include "oracles/specs/window/draw_axes.h"

namespace stridewise::suite::specs::convolution {
namespace {

constexpr AxisList kStride{"stride",
                           1,
                           {"stride.length", "stride has one entry, or one for each axis"},
                           {"stride.range", "stride is 1 or more"}};
constexpr AxisList kPadding{"padding",
                            0,
                            {"padding.length", "padding has one entry, or one for each axis"},
                            {"padding.range", "padding is 0 or more"}};
constexpr AxisList kDilation{"dilation",
                             1,
                             {"dilation.length", "dilation has one entry, or one for each axis"},
                             {"dilation.range", "dilation is 1 or more"}};
constexpr AxisList kOutputPadding{
    "output_padding",
    0,
    {"output_padding.length", "output_padding has one entry, or one for each axis"},
    {"output_padding.range",
     "output_padding is 0 or more, and if transposed, less than stride or dilation"}};
constexpr std::array kLists{&kStride, &kPadding, &kDilation, &kOutputPadding};

constexpr Rule kRanksSuit{"input.rank", "input and weight have one rank, which is 3, 4 or 5"};
constexpr Rule kGroupsDivide{"groups.range",
                             "groups is 1 or more, and divides weight's first size"};
constexpr Rule kChannelsAgree{"input.channels", "input has the channels that weight takes"};
constexpr Rule kHasWeights{"weight.empty", "weight has elements"};
constexpr Rule kHasPixels{"input.pixels", "input and the result have pixels along each axis"};
constexpr Rule kOneDtype{"input.dtype", "the tensors are of one dtype"};
constexpr Rule kBiasSuits{"bias.sizes", "bias has one element for each channel of the result"};
constexpr Rule kGradientSuits{"grad_output.sizes",
                              "grad_output has the sizes of the convolution's result"};
constexpr Rule kGradientIsFloat{"grad_output.dtype", "the tensors are of a floating-point dtype"};
constexpr Rule kNoOutputPadding{"output_padding.unused", "output_padding is 0 unless transposed"};
constexpr Rule kThreeFlags{"output_mask.length", "output_mask has three entries"};

bool is_transposed(const Case& call) { return call.integer("transposed") != 0; }

// The two below are for a call whose ranks, lists and groups are right.
Geometry geometry_of(const Case& call) {
  const Tensor& input = call.tensor("input");
  const Tensor& weight = call.tensor("weight");
  const int64_t groups = call.integer("groups");
  Geometry geometry{input.sizes[0], groups, weight.sizes[1], weight.sizes[0] / groups};
  for (int64_t number = 0; number + 2 < input.rank(); ++number) {
    Axis axis{.taps = weight.sizes[number + 2],
              .stride = kStride.at(call, number),
              .padding = kPadding.at(call, number),
              .dilation = kDilation.at(call, number)};
    if (is_transposed(call)) {
      axis.windows = input.sizes[number + 2];
      axis.size = (axis.windows - 1) * axis.stride + axis.extent() - 2 * Wide{axis.padding} +
                  kOutputPadding.at(call, number);
    } else {
      axis.size = input.sizes[number + 2];
      axis.windows = floor_divided(axis.slack(), axis.stride) + 1;
    }
    geometry.axes.push_back(axis);
  }
  return geometry;
}

Shape output_sizes(const Case& call, const Geometry& geometry) {
  return is_transposed(call) ? geometry.image_sizes() : geometry.feature_sizes();
}

std::string_view geometry_fault(const Case& call) {
  const Tensor& input = call.tensor("input");
  const Tensor& weight = call.tensor("weight");
  if (input.rank() != weight.rank() || input.rank() < 3 || input.rank() > 5) return kRanksSuit;
  for (const AxisList* list : kLists) {
    if (const auto fault = list->fault(call, input.rank() - 2); !fault.empty()) return fault;
  }
  const int64_t groups = call.integer("groups");
  if (groups < 1 || weight.sizes[0] % groups != 0) return kGroupsDivide;
  if (input.sizes[1] != (is_transposed(call) ? weight.sizes[0] : Wide{weight.sizes[1]} * groups))
    return kChannelsAgree;
  if (weight.numel() == 0) return kHasWeights;
  for (int64_t number = 0; const Axis& axis : geometry_of(call).axes) {
    if (axis.size < 1 || axis.windows < 1) return kHasPixels;
    if (is_transposed(call) &&
        kOutputPadding.at(call, number++) >= std::max(axis.stride, axis.dilation))
      return kOutputPadding.range;
  }
  return input.dtype == weight.dtype ? "" : kOneDtype.name;
}

// Where input has no batch or no channels, PyTorch makes only some of its checks, and gives a
// result whose sizes need not follow from the definition.
Expectation refuse_unless_unchecked(const Case& call, std::string_view fault) {
  const Tensor& input = call.tensor("input");
  const bool is_empty = input.rank() >= 3 && (input.sizes[0] == 0 || input.sizes[1] == 0);
  const bool is_always_checked = fault == kChannelsAgree || fault == kGroupsDivide ||
                                 fault == kBiasSuits || fault == kStride.range ||
                                 fault == kPadding.range || fault.ends_with(".length");
  if (!is_empty || is_always_checked) return refuse(fault);
  return accept_each(call.schema->out_count, [&](int64_t) { return Result{shape_of(input.sizes)}; })
      .undefined_if(true, kNoMeaning);
}

// Not a rule: PyTorch has several backends, and only some take arguments past int32.
constexpr std::string_view kArgumentsFit = "arguments.range";

bool has_wide_argument(const Case& call) {
  return any_integer(call, [](int64_t value, const Parameter&) { return value > INT32_MAX; });
}

Expectation expect_forward(const Case& call) {
  if (const auto fault = geometry_fault(call); !fault.empty())
    return refuse_unless_unchecked(call, fault);
  const Tensor& input = call.tensor("input");
  const Tensor* bias = call.is_none("bias") ? nullptr : &call.tensor("bias");
  const Geometry geometry = geometry_of(call);
  const Shape sizes = output_sizes(call, geometry);
  if (bias != nullptr && shape_of(bias->sizes) != Shape{sizes[1]}) return refuse(kBiasSuits);

  const bool converts_bias = bias != nullptr && bias->dtype != input.dtype;
  const bool is_plain = !is_transposed(call) && std::ranges::max(call.ints("dilation")) == 1;
  return accept(sizes)
      .computed_by([&call, &input, bias, geometry](Evaluation& evaluation) {
        (is_transposed(call) ? put_image : put_features)(evaluation, 0, geometry, input,
                                                         call.tensor("weight"), bias);
      })
      .in_steps(geometry.steps())
      .or_refuse_if(converts_bias, kOneDtype)
      .or_refuse_if(!is_plain && is_integer(input.dtype) && input.dtype != Dtype::Int64, kOneDtype)
      .or_refuse_if(has_wide_argument(call), kArgumentsFit)
      .undefined_if(converts_bias && (!is_float(input.dtype) || !is_float(bias->dtype)),
                    kNoMeaning);
}

void put_gradients(const Geometry& geometry, Evaluation& evaluation) {
  const Case& call = evaluation.call();
  const Tensor& gradient = call.tensor("grad_output");
  const Tensor& input = call.tensor("input");
  const Ints& is_wanted = call.ints("output_mask");
  const bool transposed = is_transposed(call);
  if (is_wanted[0] != 0) {
    (transposed ? put_features : put_image)(evaluation, 0, geometry, gradient,
                                            call.tensor("weight"), nullptr);
  }
  if (is_wanted[1] != 0)
    put_weight(evaluation, 1, geometry, transposed ? gradient : input,
               transposed ? input : gradient);
  if (is_wanted[2] != 0) put_channel_sums(evaluation, 2, gradient);
}

Expectation expect_backward(const Case& call) {
  const Ints& is_wanted = call.ints("output_mask");
  if (is_wanted.size() != 3) return refuse(kThreeFlags);
  if (const auto fault = geometry_fault(call); !fault.empty())
    return refuse_unless_unchecked(call, fault);
  const Tensor& gradient = call.tensor("grad_output");
  const Tensor& input = call.tensor("input");
  const Geometry geometry = geometry_of(call);
  if (shape_of(gradient.sizes) != output_sizes(call, geometry)) return refuse(kGradientSuits);
  if (!is_transposed(call) && std::ranges::max(call.ints("output_padding")) > 0)
    return refuse(kNoOutputPadding);
  if (gradient.dtype != input.dtype) return refuse_unless_unchecked(call, kOneDtype);
  if (category(input.dtype) != Category::Float)
    return refuse_unless_unchecked(call, kGradientIsFloat);

  const std::array sizes{input.sizes, call.tensor("weight").sizes, Ints{gradient.sizes[1]}};
  // PyTorch looks at bias_sizes only if the batch is empty, and then believes it.
  const bool has_other_bias =
      is_wanted[2] != 0 && !call.is_none("bias_sizes") && call.ints("bias_sizes") != sizes[2];
  return accept_each(3,
                     [&](int64_t result) {
                       return Result{is_wanted[result] != 0 ? shape_of(sizes[result]) : Shape{0}};
                     })
      .computed_by([geometry](Evaluation& evaluation) { put_gradients(geometry, evaluation); })
      .in_steps(geometry.steps())
      .or_refuse_if(has_other_bias || any_negative(call.ints("bias_sizes")), kBiasSuits)
      .or_refuse_if(has_wide_argument(call), kArgumentsFit)
      .undefined_if(has_other_bias && geometry.batch == 0, kNoMeaning);
}

// One group, one for each channel, or something between.
int64_t draw_groups(Draw& draw, int64_t channels) {
  if (channels == 1 || !draw.maybe()) return 1;
  return draw.rarely(2) ? std::gcd(channels, draw.one_of({2, 3, 4, 6})) : channels;
}

// The padding leaves room for a window, and a transposed convolution a pixel.
Axis draw_padded_axis(Draw& draw, int64_t size, bool transposed, int64_t& room) {
  Axis axis = draw_axis(draw, size, true, room);
  if (transposed && !draw.is_exhaustive()) {
    axis.stride = std::min({axis.stride, room, int64_t{4}});
    axis.taps = std::min(axis.taps, 2 * room);
    room = std::max<int64_t>(room / std::max(axis.stride, axis.taps), 1);
  }
  const int64_t extent = wrapped(axis.extent());
  axis.padding = draw.rarely(3) ? std::min<int64_t>(extent / 2, 8) : draw.between(0, 1);
  if (draw.rarely(12)) axis.padding = draw.between(2, 5);
  axis.padding = transposed ? std::min(axis.padding, ((size - 1) * axis.stride + extent - 1) / 2)
                            : std::max(axis.padding, (extent - size + 1) / 2);
  return axis;
}

// Draws all that both operators have, and gives the sizes of the convolution's result.
Ints draw_convolution(Draw& draw) {
  const int64_t rank = draw.rank();
  const Ints sizes = draw_image(draw, rank, rank - 2, {0});
  const bool transposed = draw.maybe(3);
  const int64_t groups = draw_groups(draw, sizes[1]);
  // Tiles need many channels on both sides.
  const bool is_wide = draw.rarely(24) && product(sizes) < 4000;
  int64_t room = overlap_room(sizes) * (is_wide ? 8 : 1);
  const int64_t made = is_wide                ? draw.one_of({8, 16, 16, 32}) + draw.between(-1, 3)
                       : draw.is_exhaustive() ? draw.between(1, 2)
                                              : std::min(draw.one_of({1, 1, 2, 2, 3, 4, 5}), room);
  room = std::max<int64_t>(room / made, 1);

  Ints weight = transposed ? Ints{sizes[1], made} : Ints{groups * made, sizes[1] / groups};
  Axes axes;
  Ints output_padding;
  for (int64_t dim = 2; dim < rank; ++dim) {
    const Axis axis = draw.is_exhaustive() && dim + 1 < rank
                          ? Axis{.taps = 2}
                          : draw_padded_axis(draw, sizes[dim], transposed, room);
    axes.push_back(axis);
    weight.push_back(axis.taps);
    output_padding.push_back(transposed ? draw.between(0, std::max(axis.stride, axis.dilation) - 1)
                                        : 0);
  }
  draw.tensor("input", sizes);
  draw.tensor("weight", weight);
  set_list(draw, "stride", axes, &Axis::stride);
  set_list(draw, "padding", axes, &Axis::padding);
  set_list(draw, "dilation", axes, &Axis::dilation);
  set_list(draw, "output_padding", output_padding);
  draw.set("transposed", Argument::of_bool(transposed));
  draw.set("groups", groups);
  const Shape result = output_sizes(draw.call(), geometry_of(draw.call()));
  if (draw.breaking(kHasWeights)) {
    weight[draw.between(transposed ? 1 : 2, rank - 1)] = 0;
    draw.tensor("weight", weight);
  }
  return {result.begin(), result.end()};
}

void draw_forward(Draw& draw) {
  const int64_t channels = draw_convolution(draw)[1];
  if (draw.maybe()) draw.tensor("bias", {channels});
}

void draw_backward(Draw& draw) {
  if (draw.breaking(kGradientIsFloat)) draw.settle(Dtype::Int64);
  const Ints sizes = draw_convolution(draw);
  draw.tensor("grad_output", sizes);
  Ints is_wanted(draw.breaking(kThreeFlags) ? draw.one_of({2, 4, 0}) : 3);
  for (int64_t& flag : is_wanted) flag = draw.rarely(5) ? 0 : 1;
  // Autograd gives [0] for a convolution that has no bias.
  const bool has_bias = is_wanted.size() != 3 || is_wanted[2] != 0 || draw.maybe();
  if (!draw.rarely(8)) draw.set("bias_sizes", Ints{has_bias ? sizes[1] : 0});
  draw.set("output_mask", std::move(is_wanted));
}

// The first element of the first result comes from one image of the batch, and one slice of weight.
Ints row_dims(const Case& call, int64_t input) {
  const bool is_backward = call.schema->out_count > 1;
  const bool is_weight = input == (is_backward ? 2 : 1);
  Ints dims = ascending(call.tensors[input].rank());
  std::erase(dims, is_weight && is_transposed(call) != is_backward ? 1 : 0);
  return dims;
}

Spec convolving(Spec spec) {
  spec.rules.insert(spec.rules.end(), {kRanksSuit, kGroupsDivide, kChannelsAgree, kHasWeights,
                                       kHasPixels, kOneDtype});
  for (const AxisList* list : kLists)
    spec.rules.insert(spec.rules.end(), {list->length, list->range});
  spec.ranks = {3, 5};
  spec.scope = {.rank = 4, .size = 3};
  spec.deep_scope = {.rank = 5, .size = 3};
  spec.computes = true;
  spec.row_dims = row_dims;
  return spec;
}

}  // namespace

std::vector<Spec> specs() {
  return {
      convolving({.schema = "aten::convolution(Tensor input, Tensor weight, Tensor? bias, "
                            "SymInt[] stride, SymInt[] padding, SymInt[] dilation, "
                            "bool transposed, SymInt[] output_padding, SymInt groups) -> Tensor",
                  .rules = {kBiasSuits},
                  .expect = expect_forward,
                  .draw = draw_forward,
                  .also_breaks = {kResultSizeLimit},
                  .has_dtype = is_real_number}),
      convolving({.schema = "aten::convolution_backward(Tensor grad_output, Tensor input, "
                            "Tensor weight, SymInt[]? bias_sizes, SymInt[] stride, "
                            "SymInt[] padding, SymInt[] dilation, bool transposed, "
                            "SymInt[] output_padding, SymInt groups, bool[3] output_mask) "
                            "-> (Tensor, Tensor, Tensor)",
                  .rules = {kThreeFlags, kGradientSuits, kNoOutputPadding, kGradientIsFloat},
                  .expect = expect_backward,
                  .draw = draw_backward,
                  .has_dtype = is_float,
                  // An edit seldom picks one given list among so many arguments.
                  .lacks = {"long-bias_sizes", "long-stride", "long-padding", "long-dilation",
                            "long-output_padding"}}),
  };
}

}  // namespace stridewise::suite::specs::convolution

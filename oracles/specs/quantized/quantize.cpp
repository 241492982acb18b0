// Quantizing, q = clamp(round(x / scale) + zero_point); dequantizing, x = (q - zero_point) * scale;
// and the sum that does both.
#include "oracles/specs/quantized/channels.h"

namespace stridewise::suite::specs::quantize {
namespace {

constexpr Rule kScaleIsNotZero{"scale.zero", "the scale that is divided by is not 0"};
constexpr Rule kInputIsOfDtype{"input.dtype", "input is of the dtype that dtype names"};
constexpr Rule kBothAreBytes{"a.dtype", "a and b are uint8"};
constexpr Rule kBothBroadcast{"b.sizes", "a and b broadcast to one another"};

// Not a rule: PyTorch computes with such a zero point, but no scheme of quantization has one.
constexpr std::string_view kZeroPointIsInRange = "zero_point.range";

bool is_per_tensor(Per per) { return per == Per::Tensor || per == Per::TensorByTensors; }

Expectation doubting_odd_ranges(Expectation expectation, const Case& call) {
  const QuantRange range = QuantRange::of(call);
  const auto has_zero_point_outside = [&](QuantRange some) {
    return any_value_at(call, kZeroPoint,
                        [=](const Number& each) { return !some.holds(each.integer); });
  };
  const bool is_odd = !range.fits(Dtype::Int32) || has_zero_point_outside(range);
  return std::move(expectation)
      .or_refuse_if(is_odd, kZeroPointIsInRange)
      .undefined_if(
          range.min > range.max || (is_odd && has_zero_point_outside(QuantRange::of(Dtype::Int32))),
          kNoMeaning);
}

template <Per kPer>
Expectation expect_quantize(const Case& call) {
  const Tensor& input = call.tensor("input");
  const Dtype dtype = dtype_argument(call, "dtype");
  const QuantRange range = QuantRange::of(call);
  const Channels channels = channels_of(call, kPer);
  // PyTorch's version for tokens does not look at input's dtype.
  if (channels.fault == kNoMeaning || is_float8(dtype) ||
      (kPer == Per::Token && !is_quantizable(input.dtype)))
    return without_meaning(input.sizes, dtype);
  if (!channels.fault.empty()) return refuse(channels.fault);
  if (!is_quantizable(input.dtype)) return refuse(kInputIsQuantizable);
  if (!is_quantized(dtype)) return refuse(kDtypeIsQuantized);
  if (!range.fits(dtype)) return refuse(kRangeFits);
  if (is_per_tensor(kPer) &&
      any_value_at(call, kScale, [](const Number& scale) { return scale.real == 0; }))
    return refuse(kScaleIsNotZero);

  const auto formula = [=](Evaluation& evaluation) {
    const Arithmetic& to = evaluation.arithmetic(dtype);
    put_by_channel(evaluation, channels, Dtype::Float32,
                   [&](const Interval& x, const Interval& scale, const Interval& zero_point) {
                     const Interval steps = descaled(x, scale);
                     Interval q = round(steps) + zero_point;
                     // Here PyTorch rounds last, which settles a tie otherwise if zero_point is
                     // odd.
                     if (kPer == Per::Token) q = either(q, round(steps + zero_point));
                     return saturated(q, range, to);
                   });
  };
  return doubting_odd_ranges(accept(shape_of(input.sizes)).of_dtype(dtype).computed_by(formula),
                             call);
}

template <Per kPer>
Expectation expect_dequantize(const Case& call) {
  const Tensor& input = call.tensor("input");
  const Dtype dtype = dtype_argument(call, "dtype");
  const Dtype result =
      dtype_argument(call, kPer == Per::Token ? "output_dtype" : "out_dtype", Dtype::Float32);
  const Channels channels = channels_of(call, kPer);
  // PyTorch's version for tokens looks at neither dtype.
  if (channels.fault == kNoMeaning || is_float8(dtype) || !is_float(result) ||
      (kPer == Per::Token && (input.dtype != dtype || !is_quantized(dtype))))
    return without_meaning(input.sizes, result);
  if (!channels.fault.empty()) return refuse(channels.fault);
  if (input.dtype != dtype) return refuse(kInputIsOfDtype);
  if (!is_quantized(dtype)) return refuse(kDtypeIsQuantized);
  const bool range_fits = QuantRange::of(call).fits(dtype);
  if (kPer == Per::Channel && !range_fits) return refuse(kRangeFits);

  const Tensor* scales = tensor_at(call, kScale);
  const Tensor* zero_points = is_per_tensor(kPer) ? nullptr : tensor_at(call, kZeroPoint);
  const bool is_wide = result == Dtype::Float64 && (scales == nullptr || scales->dtype == result);
  const bool may_wrap = zero_points != nullptr && zero_points->dtype == Dtype::Int32;
  const auto formula = [=](Evaluation& evaluation) {
    // With one scale, PyTorch subtracts in the result's dtype.
    const Arithmetic& early = evaluation.arithmetic(result);
    const auto held = [&](const Interval& x) {
      return is_per_tensor(kPer) ? promoted(promoted(x, early), *x.arithmetic) : x;
    };
    put_by_channel(evaluation, channels, is_wide ? Dtype::Float64 : Dtype::Float32,
                   [&](const Interval& q, const Interval& scale, const Interval& zero_point) {
                     const Interval steps = held(held(q) - held(zero_point));
                     return may_wrap && steps.magnitude() >= 0x1p31 ? q.unknown() : steps * scale;
                   });
  };
  return doubting_odd_ranges(
      accept(shape_of(input.sizes))
          .of_dtype(result)
          .computed_by(formula)
          .or_refuse_if(!range_fits, kRangeFits)
          // PyTorch subtracts no tensor of another dtype from one of uint16.
          .or_refuse_if(dtype == Dtype::UInt16 && zero_points != nullptr, kDtypeIsQuantized),
      call);
}

// add(a, ..., b, ...): dequantizes both, and quantizes their sum.
void put_sums(Evaluation& evaluation, const Ints& sizes, QuantRange range) {
  const Case& call = evaluation.call();
  const auto number = [&](std::string_view name) {
    Interval value = evaluation.read(call.argument(name), Dtype::Float32).next();
    value.origins = 0;
    return value;
  };
  const std::array scale{number("a_scale"), number("b_scale"), number("out_scale")};
  const std::array zero{number("a_zero_point"), number("b_zero_point"), number("out_zero_point")};
  const Arithmetic& to = evaluation.arithmetic(Dtype::UInt8);
  Reader a = evaluation.read_broadcast(call.tensor("a"), Dtype::Float32, sizes);
  Reader b = evaluation.read_broadcast(call.tensor("b"), Dtype::Float32, sizes);
  for (Wide left = product(sizes); left > 0; --left) {
    const Interval x = a.next() - zero[0];
    const Interval y = b.next() - zero[1];
    // A kernel may as well work out the ratios of the scales first.
    const Interval steps =
        either(descaled(x * scale[0] + y * scale[1], scale[2]),
               x * descaled(scale[0], scale[2]) + y * descaled(scale[1], scale[2]));
    evaluation.put(0, saturated(round(steps) + zero[2], range, to));
  }
}

Expectation expect_add(const Case& call) {
  const auto sizes = broadcast_sizes(call.inputs());
  const QuantRange range = QuantRange::of(call, "out_");
  if (std::ranges::count(call.inputs(), Dtype::UInt8, &Tensor::dtype) < 2)
    return refuse(kBothAreBytes);
  if (!sizes) return refuse(kBothBroadcast);
  if (!range.fits(Dtype::UInt8)) return refuse("out_quant_min.range");
  if (call.argument("out_scale").real == 0) return refuse(kScaleIsNotZero);

  const auto is_odd = [&](const std::string& prefix) {
    const QuantRange each = QuantRange::of(call, prefix);
    return !each.fits(Dtype::UInt8) || !each.holds(call.integer(prefix + "zero_point"));
  };
  return accept(shape_of(*sizes))
      .computed_by([=](Evaluation& evaluation) { put_sums(evaluation, *sizes, range); })
      .undefined_if(is_odd("a_") || is_odd("b_") || is_odd("out_"), kNoMeaning);
}

template <Per kPer>
void draw_quantize(Draw& draw) {
  draw_channels(draw, kPer, draw_quantized_dtype(draw), false);
  if (!draw.breaking(kScaleIsNotZero)) return;
  if (kPer == Per::Tensor) return draw.set("scale", Argument::of_real(0));
  draw.call().tensors[kScale].values = {0};
}

template <Per kPer>
void draw_dequantize(Draw& draw) {
  if (draw.breaking(kDtypeIsQuantized)) draw.settle(Dtype::Int64);
  draw_channels(draw, kPer, draw.dtype(), kPer == Per::Channel);
  Dtype result = Dtype::Float32;
  if (draw.rarely(4)) {
    result = draw.one_of(std::array{result, Dtype::Float16, Dtype::BFloat16, Dtype::Float64});
  } else if (kPer != Per::Token) {
    return;
  }
  draw.set(kPer == Per::Token ? "output_dtype" : "out_dtype", static_cast<int64_t>(result));
}

void draw_add(Draw& draw) {
  draw.enumerate_two_orders();
  const Ints sizes = draw.sizes(draw.rank());
  for (const std::string_view name : {"a", "b"})
    draw.tensor(name, draw.rarely(12) ? draw_broadcastable(draw, sizes) : sizes);
  for (const std::string prefix : {"a_", "b_", "out_"})
    draw_affine_arguments(draw, draw_range(draw, Dtype::UInt8, prefix), prefix);
  // A model's scale leaves room for the sum.
  const double room = draw.call().argument("a_scale").real + draw.call().argument("b_scale").real;
  if (draw.rarely(2)) draw.set("out_scale", Argument::of_real(room));
  if (draw.breaking(kScaleIsNotZero)) draw.set("out_scale", Argument::of_real(0));
}

Spec with_scales(Per per, Spec spec) {
  spec.computes = true;
  spec.ranks.min = is_per_tensor(per) ? 0 : 1;
  spec.side_inputs = {"scale", "zero_point", "scales", "zero_points"};
  if (per == Per::TensorByTensors) spec.rules.push_back(kOneScale);
  if (per == Per::Channel)
    spec.rules.insert(spec.rules.end(), {kAxisInRange, kScaleForEachChannel});
  if (per == Per::Token) {
    spec.rules.push_back(kScaleForEachToken);
    spec.lacks = {"rank-0"};
  }
  return spec;
}

template <Per kPer>
Spec quantizing(const char* schema) {
  Spec spec{.schema = schema,
            .rules = {kDtypeIsQuantized, kRangeFits},
            .expect = expect_quantize<kPer>,
            .draw = draw_quantize<kPer>,
            .has_dtype = is_quantizable};
  if (kPer != Per::Token) spec.rules.push_back(kInputIsQuantizable);
  if (is_per_tensor(kPer)) spec.rules.push_back(kScaleIsNotZero);
  return with_scales(kPer, std::move(spec));
}

template <Per kPer>
Spec dequantizing(const char* schema) {
  Spec spec{.schema = schema,
            .expect = expect_dequantize<kPer>,
            .draw = draw_dequantize<kPer>,
            .has_dtype = is_quantized};
  if (kPer != Per::Token) spec.rules = {kInputIsOfDtype, kDtypeIsQuantized};
  if (kPer == Per::Channel) spec.rules.push_back(kRangeFits);
  return with_scales(kPer, std::move(spec));
}

}  // namespace

std::vector<Spec> specs() {
  return {
      quantizing<Per::Tensor>(
          "quantized_decomposed::quantize_per_tensor(Tensor input, float scale, int zero_point, "
          "int quant_min, int quant_max, ScalarType dtype) -> Tensor"),
      quantizing<Per::TensorByTensors>(
          "quantized_decomposed::quantize_per_tensor.Tensor(Tensor input, Tensor scale, Tensor "
          "zero_point, int quant_min, int quant_max, ScalarType dtype) -> Tensor"),
      quantizing<Per::Channel>(
          "quantized_decomposed::quantize_per_channel(Tensor input, Tensor scales, Tensor "
          "zero_points, int axis, int quant_min, int quant_max, ScalarType dtype) -> Tensor"),
      quantizing<Per::Token>(
          "quantized_decomposed::quantize_per_token(Tensor input, Tensor scales, Tensor "
          "zero_points, int quant_min, int quant_max, ScalarType dtype) -> Tensor"),
      dequantizing<Per::Tensor>("quantized_decomposed::dequantize_per_tensor(Tensor input, float "
                                "scale, int zero_point, int quant_min, int quant_max, ScalarType "
                                "dtype, *, ScalarType? out_dtype=None) -> Tensor"),
      dequantizing<Per::TensorByTensors>(
          "quantized_decomposed::dequantize_per_tensor.Tensor(Tensor input, Tensor scale, Tensor "
          "zero_point, int quant_min, int quant_max, ScalarType dtype, *, ScalarType? "
          "out_dtype=None) -> Tensor"),
      dequantizing<Per::Channel>(
          "quantized_decomposed::dequantize_per_channel(Tensor input, Tensor scales, Tensor? "
          "zero_points, int axis, int quant_min, int quant_max, ScalarType dtype, *, ScalarType? "
          "out_dtype=None) -> Tensor"),
      dequantizing<Per::Token>("quantized_decomposed::dequantize_per_token(Tensor input, Tensor "
                               "scales, Tensor zero_points, int quant_min, int quant_max, "
                               "ScalarType dtype, ScalarType output_dtype) -> Tensor"),
      {.schema = "quantized_decomposed::add(Tensor a, float a_scale, int a_zero_point, int "
                 "a_quant_min, int a_quant_max, Tensor b, float b_scale, int b_zero_point, int "
                 "b_quant_min, int b_quant_max, float out_scale, int out_zero_point, int "
                 "out_quant_min, int out_quant_max) -> Tensor",
       .rules = {kBothAreBytes,
                 kBothBroadcast,
                 kScaleIsNotZero,
                 {"out_quant_min.range", "uint8 holds out_quant_min and out_quant_max"}},
       .expect = expect_add,
       .draw = draw_add,
       .computes = true,
       .broadcasts = true,
       .has_dtype = [](Dtype dtype) { return dtype == Dtype::UInt8; },
       .lacks = {"misaligned", "negative-a_zero_point", "negative-a_quant_min",
                 "negative-a_quant_max", "negative-b_zero_point", "negative-b_quant_min",
                 "negative-b_quant_max", "negative-out_zero_point", "negative-out_quant_min",
                 "negative-out_quant_max"}},
  };
}

}  // namespace stridewise::suite::specs::quantize

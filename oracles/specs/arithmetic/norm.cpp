// Layer, group and batch norm: (input - mean) / sqrt(variance + eps) * weight + bias.
#include "oracles/draw/draw.h"
#include "oracles/interval/functions.h"
#include "oracles/spec/evaluation.h"
#include "oracles/specs/arithmetic/dtypes.h"

namespace stridewise::suite::specs::norm {
namespace {

constexpr Rule kInputIsFloat{"input.dtype", "the tensors are of one floating-point dtype"};
constexpr Rule kHasChannels{"input.rank", "input has at least two dimensions"};
constexpr Rule kOnePerChannel{"weight.sizes",
                              "the other tensors have one element for each channel"};
constexpr Rule kShapeEndsInput{"normalized_shape.sizes",
                               "normalized_shape is one or more of input's last sizes"};
constexpr Rule kOfThatShape{"weight.sizes", "weight and bias have the sizes normalized_shape"};
constexpr Rule kCountsAgree{
    "HxW.count", "N, C and HxW are input's first size, its second, and the product of the rest"};
constexpr Rule kGroupsDivide{"group.range", "group is 1 or more, and divides C"};

struct Statistics {
  Interval mean;
  Interval rstd;
};

Interval rstd_of(const Interval& variance, const Case& call) {
  return rounded(rsqrt(variance + call.argument("eps").real), 1);
}

Statistics statistics_of(const Moments& moments, int64_t count, const Case& call) {
  if (count == 0) return {moments.mean.unknown(), moments.mean.unknown()};
  const Interval rstd = rstd_of(moments.squares / static_cast<double>(count), call);
  // With no spread and no eps, PyTorch's batch norm gives 0.
  return {moments.mean, rstd.high == kInfinity ? rstd.unknown() : rstd};
}

// Kernels also fold it into x * scale + shift, where two products may cancel.
Interval normalised(const Interval& x, const Statistics& row, const Interval& weight,
                    const Interval& bias) {
  const Interval scale = row.rstd * weight;
  const Interval y = either((x - row.mean) * row.rstd * weight, (x - row.mean) * scale) + bias;
  if (x.is_nan() || row.mean.is_nan() || scale.is_nan() || bias.is_nan()) return y;
  const double size =
      (x.magnitude() + row.mean.magnitude()) * std::max(scale.magnitude(), row.rstd.magnitude());
  if (!(size < x.arithmetic->format->largest))
    return x.is_finite() || !scale.is_finite() ? y.unknown() : either(y, y.with(NAN));
  const double terms =
      (x.magnitude() + row.mean.magnitude()) * scale.magnitude() + bias.magnitude();
  if (!bias.is_finite()) return either_zero(y);
  const FloatFormat& format = *x.arithmetic->format;
  const Interval loose = either_zero(loosened(y, 1.5, terms + format.least_normal / format.unit));
  if (terms < format.largest / 2 || x.arithmetic->manner->simulates) return loose;
  // The shift may overflow, though the result does not.
  const Interval shift =
      loosened(bias - row.mean * scale, 1.5, row.mean.magnitude() * scale.magnitude());
  if (shift.is_finite()) return loose;
  return either(loose, y.with(shift.high == kInfinity ? kInfinity : -kInfinity));
}

// One that is none stands for `usual`.
Reader read_optional(Evaluation& evaluation, std::string_view name, int64_t usual) {
  const Case& call = evaluation.call();
  const Dtype dtype = call.tensors[0].dtype;
  return call.is_none(name) ? evaluation.read(Argument::of_int(usual), dtype)
                            : evaluation.read(call.tensor(name), dtype);
}

Expectation with_dtype_rule(const Case& call, Expectation accepted) {
  const Dtype dtype = call.tensors[0].dtype;
  const auto others = call.inputs().subspan(1);
  const bool is_float = category(dtype) == Category::Float;
  if (is_float && std::ranges::all_of(others, [=](const Tensor& t) { return t.dtype == dtype; }))
    return accepted;
  if (call.tensors[0].numel() == 0) return std::move(accepted).undefined_if(true, kNoMeaning);
  // The statistics of 16-bit data with float32 weights are of one dtype or the other, by the
  // device.
  const bool is_mixed_precision =
      is_float && element_bytes(dtype) == 2 &&
      std::ranges::all_of(others, [](const Tensor& t) { return t.dtype == Dtype::Float32; });
  return is_mixed_precision ? std::move(accepted).undefined_if(true, kNoMeaning)
                            : refuse(kInputIsFloat);
}

bool others_have_sizes(const Case& call, const Ints& sizes) {
  return std::ranges::all_of(call.inputs().subspan(1),
                             [&](const Tensor& t) { return t.sizes == sizes; });
}

Expectation accept_with_statistics(const Case& call, const Ints& sizes, Formula formula) {
  return with_dtype_rule(call,
                         accept_each(3, [&](int64_t result) {
                           return Result{shape_of(result == 0 ? call.tensors[0].sizes : sizes)};
                         }).computed_by(std::move(formula)));
}

// Each row has statistics of its own. A weight and a bias serve `run` elements in turn.
void put_rows(Evaluation& evaluation, const Ints& order, int64_t rows, int64_t run,
              const std::function<Statistics(Row)>& statistics) {
  const Tensor& input = evaluation.call().tensors[0];
  Reader reader = evaluation.read(input, input.dtype, order);
  Reader weights = read_optional(evaluation, "weight", 1);
  Reader biases = read_optional(evaluation, "bias", 0);
  evaluation.set_order(0, order);
  for (int64_t row = 0; row < rows; ++row) {
    const Row x = reader.next_row(wrapped(input.numel() / rows));
    const Statistics its = statistics(x);
    for (int64_t place = 0; place < x.size();) {
      const Interval weight = weights.next();
      const Interval bias = biases.next();
      for (const int64_t end = place + run; place < end; ++place)
        evaluation.put(0, normalised(x[place], its, weight, bias));
    }
  }
}

// Puts them in the second and third results as well.
auto own_statistics(Evaluation& evaluation) {
  return [&evaluation](Row x) {
    const Statistics its = statistics_of(moments(x), x.size(), evaluation.call());
    evaluation.put(1, its.mean);
    evaluation.put(2, its.rstd);
    return its;
  };
}

Expectation expect_layer_norm(const Case& call) {
  const Tensor& input = call.tensor("input");
  const Ints& shape = call.ints("normalized_shape");
  if (shape.empty() || std::ssize(shape) > input.rank() ||
      !std::equal(shape.rbegin(), shape.rend(), input.sizes.rbegin()))
    return refuse(kShapeEndsInput);
  if (!others_have_sizes(call, shape)) return refuse(kOfThatShape);
  Ints sizes = input.sizes;
  std::fill(sizes.end() - std::ssize(shape), sizes.end(), 1);
  return accept_with_statistics(
      call, sizes, [&input, rows = product(sizes)](Evaluation& evaluation) {
        put_rows(evaluation, ascending(input.rank()), wrapped(rows), 1, own_statistics(evaluation));
      });
}

Expectation expect_group_norm(const Case& call) {
  const Tensor& input = call.tensor("input");
  if (input.rank() < 2) return refuse(kHasChannels);
  const int64_t groups = call.integer("group");
  const int64_t run = call.integer("HxW");
  if (call.integer("N") != input.sizes[0] || call.integer("C") != input.sizes[1] ||
      run != product(std::span(input.sizes).subspan(2))) {
    return refuse(kCountsAgree);
  }
  if (groups < 1 || input.sizes[1] % groups != 0) return refuse(kGroupsDivide);
  if (!others_have_sizes(call, {input.sizes[1]})) return refuse(kOnePerChannel);
  return accept_with_statistics(call, {input.sizes[0], groups},
                                [&input, groups, run](Evaluation& evaluation) {
                                  put_rows(evaluation, ascending(input.rank()),
                                           input.sizes[0] * groups, run,
                                           own_statistics(evaluation));
                                })
      .or_refuse_if(input.sizes[1] == 0 || run == 0, "input.empty");
}

// (1 - momentum) * running + momentum * latest, or the same as a step from the one to the other.
Interval moved(const Interval& running, const Interval& latest, const Case& call) {
  const Interval momentum = running.with(call.argument("momentum").real);
  return either_zero(either((1 - momentum) * running + momentum * latest,
                            running + momentum * (latest - running)));
}

void put_batch_norm(Evaluation& evaluation, bool trains) {
  const Case& call = evaluation.call();
  const Tensor& input = call.tensors[0];
  const bool has_running = call.schema->overload != "no_stats";
  const bool updates = !call.updated_inputs().empty();
  Reader means = has_running ? read_optional(evaluation, "running_mean", 0) : Reader();
  Reader variances = has_running ? read_optional(evaluation, "running_var", 0) : Reader();
  const auto statistics = [&](Row x) -> Statistics {
    Interval mean = has_running ? means.next() : Interval();
    Interval variance = has_running ? variances.next() : Interval();
    const Statistics its =
        trains ? own_statistics(evaluation)(x) : Statistics{mean, rstd_of(variance, call)};
    if (updates) {
      evaluation.put(3, trains ? moved(mean, its.mean, call) : mean);
      evaluation.put(
          4, trains ? moved(variance, moments(x).squares / static_cast<double>(x.size() - 1), call)
                    : variance);
    }
    return its;
  };
  const int64_t channels = input.sizes[1];
  put_rows(evaluation, with_inserted(without(ascending(input.rank()), 1), 0, 1), channels,
           wrapped(input.numel() / channels), statistics);
}

Expectation expect_batch_norm(const Case& call) {
  const Tensor& input = call.tensor("input");
  if (input.rank() < 2) return refuse(kHasChannels);
  if (!others_have_sizes(call, {input.sizes[1]})) return refuse(kOnePerChannel);
  const bool trains =
      call.schema->base == "_native_batch_norm_legit" && call.integer("training") != 0;
  return accept_with_statistics(
             call, {trains ? input.sizes[1] : 0},
             [trains](Evaluation& evaluation) { put_batch_norm(evaluation, trains); })
      .undefined_if(!trains && call.schema->overload == "no_stats", kNoMeaning)
      .undefined_if(trains && input.numel() == 0, "input.empty");
}

void draw_weights(Draw& draw, const Ints& sizes) {
  for (const std::string_view name : {"weight", "bias"}) {
    if (draw.maybe()) draw.tensor(name, sizes);
  }
  draw.set("eps", Argument::of_real(draw.rarely(3) ? draw.one_of(std::array{1e-12, 1e-3, 0.5, 0.0})
                                                   : 1e-5));
}

void draw_layer_norm(Draw& draw) {
  draw.enumerate_two_orders();
  Ints sizes = draw.sizes(draw.rank());
  const int64_t rank = std::ssize(sizes);
  const int64_t count = draw.rarely(2) ? 1 : draw.between(1, rank);
  draw.lengthen(sizes, {rank - 1});
  const Ints shape(sizes.end() - count, sizes.end());
  draw.tensor("input", sizes);
  draw.set("normalized_shape", shape);
  draw_weights(draw, shape);
}

void draw_group_norm(Draw& draw) {
  draw.enumerate_two_orders();
  Ints sizes = draw.sizes(draw.rank());
  draw.lengthen(sizes, {std::ssize(sizes) - 1});
  const int64_t groups = std::max<int64_t>(draw.factor(), 1);
  sizes[1] *= groups;
  draw.tensor("input", sizes);
  draw.set("N", sizes[0]);
  draw.set("C", sizes[1]);
  draw.set("HxW", wrapped(product(std::span(sizes).subspan(2))));
  draw.set("group", groups);
  draw_weights(draw, {sizes[1]});
}

void draw_batch_norm(Draw& draw) {
  const Schema& schema = *draw.call().schema;
  draw.enumerate_two_orders();
  Ints sizes = draw.sizes(draw.rank());
  draw.lengthen(sizes, without(ascending(std::ssize(sizes)), 1));
  draw.tensor("input", sizes);
  draw_weights(draw, {sizes[1]});
  if (schema.overload != "no_stats") {
    draw.tensor("running_mean", {sizes[1]});
    draw.tensor("running_var", {sizes[1]});
  }
  if (schema.base == "_native_batch_norm_legit")
    draw.set("training", Argument::of_bool(schema.overload == "no_stats" || draw.maybe()));
  draw.set("momentum",
           Argument::of_real(draw.rarely(3) ? draw.one_of(std::array{0.0, 1.0, 0.75}) : 0.1));
}

Spec norm(Spec spec) {
  spec.rules.push_back(kInputIsFloat);
  spec.scope = {.rank = 3, .size = 2};
  spec.deep_scope = {.rank = 4, .size = 2};
  spec.computes = true;
  spec.has_dtype = is_float;
  return spec;
}

Spec batch_norm(const char* schema) {
  return norm({.schema = schema,
               .rules = {kHasChannels, kOnePerChannel},
               .expect = expect_batch_norm,
               .draw = draw_batch_norm,
               .ranks = {.min = 2},
               .row_dims = [](const Case& call, int64_t input) {
                 Ints dims = ascending(call.tensors[input].rank());
                 std::erase(dims, 1);
                 return dims;
               }});
}

}  // namespace

std::vector<Spec> specs() {
  return {
      norm({.schema =
                "aten::native_layer_norm(Tensor input, SymInt[] normalized_shape, Tensor? weight, "
                "Tensor? bias, float eps) -> (Tensor, Tensor, Tensor)",
            .rules = {kShapeEndsInput, kOfThatShape},
            .expect = expect_layer_norm,
            .draw = draw_layer_norm,
            .ranks = {.min = 1},
            .row_dims =
                [](const Case& call, int64_t input) {
                  Ints dims;
                  for (int64_t dim = call.tensors[input].rank();
                       dims.size() < call.ints("normalized_shape").size();)
                    dims.push_back(--dim);
                  return dims;
                }}),
      norm({.schema =
                "aten::native_group_norm(Tensor input, Tensor? weight, Tensor? bias, SymInt N, "
                "SymInt C, SymInt HxW, int group, float eps) -> (Tensor, Tensor, Tensor)",
            .rules = {kHasChannels, kCountsAgree, kGroupsDivide, kOnePerChannel},
            .expect = expect_group_norm,
            .draw = draw_group_norm,
            .ranks = {.min = 2},
            .row_dims =
                [](const Case& call, int64_t input) {
                  Ints dims = ascending(call.tensors[input].rank());
                  if (input == 0) std::erase(dims, 0);
                  return dims;
                }}),
      batch_norm("aten::_native_batch_norm_legit(Tensor input, Tensor? weight, Tensor? bias, "
                 "Tensor(a!) running_mean, Tensor(b!) running_var, bool training, float momentum, "
                 "float eps) -> (Tensor, Tensor, Tensor)"),
      batch_norm(
          "aten::_native_batch_norm_legit.no_stats(Tensor input, Tensor? weight, Tensor? bias, "
          "bool training, float momentum, float eps) -> (Tensor, Tensor, Tensor)"),
      batch_norm(
          "aten::_native_batch_norm_legit_no_training(Tensor input, Tensor? weight, Tensor? bias, "
          "Tensor running_mean, Tensor running_var, float momentum, float eps) -> (Tensor, Tensor, "
          "Tensor)"),
  };
}

}  // namespace stridewise::suite::specs::norm

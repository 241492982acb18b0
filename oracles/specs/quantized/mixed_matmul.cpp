// Products of a matrix of floats and one of int8 weights, which stand for (q - zero_point) * scale.
#include "oracles/specs/quantized/affine_draws.h"

namespace stridewise::suite::specs::mixed_matmul {
namespace {

constexpr Rule kBothAreMatrices{"weight.rank", "input and weight have two dimensions"};
constexpr Rule kInnerSizesAgree{"weight.sizes", "input and weight have the same inner size"};
constexpr Rule kWeightIsInt8{"weight.dtype", "weight is int8"};
constexpr Rule kFloatsAgree{
    "weight_scales.dtype",
    "input, weight_scales and weight_zero_points are of one floating-point dtype"};
constexpr Rule kScalesSuit{"weight_scales.sizes",
                           "weight_scales and weight_zero_points have an element for each row of "
                           "weight, or in mixed_linear one for each group of a row"};

// mixed_mm's weight is [inner, columns], with a scale for each inner position. That of mixed_linear
// is [columns, inner], with a scale for each column, or for each equal group of its inner
// positions.
bool is_linear(const Case& call) { return call.schema->base == "mixed_linear"; }

// A kernel may scale either factor of each product, or the sum of each group.
Interval element(Row x, Row weights, Row scales) {
  const int64_t length = x.size() / std::max<int64_t>(scales.size(), 1);
  Total of_terms(*x.arithmetic, x.size());
  Total of_groups(*x.arithmetic, scales.size());
  for (int64_t group = 0; group < scales.size(); ++group) {
    const Row a{x.arithmetic, x.terms.subspan(group * length, length)};
    const Row w{x.arithmetic, weights.terms.subspan(group * length, length)};
    const Interval& scale = scales[group];
    for (int64_t i = 0; i < length; ++i)
      of_terms.add(either(a[i] * (w[i] * scale), a[i] * scale * w[i]));
    of_groups.add(dot(a, w).value() * scale);
  }
  return either_zero(either(of_terms.value(), of_groups.value()));
}

void put_product(Evaluation& evaluation) {
  const Case& call = evaluation.call();
  const Tensor& input = call.tensor("input");
  const Tensor& weight = call.tensor("weight");
  const Tensor& given_scales = call.tensor("weight_scales");
  const Dtype dtype = input.dtype;
  const int64_t inner = input.sizes[1];
  const int64_t width = weight.sizes[is_linear(call) ? 0 : 1];
  const int64_t groups = !is_linear(call)           ? inner
                         : given_scales.rank() == 2 ? given_scales.sizes[1]
                                                    : 1;
  const auto read_for_each_column = [&](const Tensor& tensor) {
    return is_linear(call) ? evaluation.read(tensor, dtype)
                           : evaluation.read_broadcast(tensor, dtype, {width, inner});
  };

  Reader all_scales = read_for_each_column(given_scales);
  const Row scales = all_scales.next_row(width * groups);
  Reader all_zero_points = call.is_none("weight_zero_points")
                               ? evaluation.read(Argument::of_int(0), dtype)
                               : read_for_each_column(call.tensor("weight_zero_points"));
  const Row zero_points = all_zero_points.next_row(width * groups);
  Reader entries = evaluation.read(weight, dtype, is_linear(call) ? Ints{0, 1} : Ints{1, 0});
  std::vector<Interval> weights(width * inner);
  for (int64_t place = 0; place < width * inner; ++place)
    weights[place] = entries.next() - zero_points[place / (inner / groups)];

  Reader rows = evaluation.read(input, dtype);
  for (int64_t left = input.sizes[0]; left > 0; --left) {
    const Row row = rows.next_row(inner);
    for (int64_t column = 0; column < width; ++column) {
      evaluation.put(
          0, element(row, {row.arithmetic, std::span(weights).subspan(column * inner, inner)},
                     {row.arithmetic, scales.terms.subspan(column * groups, groups)}));
    }
  }
}

Expectation expect(const Case& call) {
  const Tensor& input = call.tensor("input");
  const Tensor& weight = call.tensor("weight");
  const Tensor& scales = call.tensor("weight_scales");
  const Tensor& zero_points = call.inputs().back();  // or the scales again
  if (input.rank() != 2 || weight.rank() != 2) return refuse(kBothAreMatrices);
  if (input.sizes[1] != weight.sizes[is_linear(call) ? 1 : 0]) return refuse(kInnerSizesAgree);
  if (weight.dtype != Dtype::Int8) return refuse(kWeightIsInt8);
  if (category(input.dtype) != Category::Float || scales.dtype != input.dtype ||
      zero_points.dtype != input.dtype)
    return refuse(kFloatsAgree);
  if (scales.rank() < 1 || scales.rank() > (is_linear(call) ? 2 : 1) ||
      scales.sizes[0] != weight.sizes[0] || zero_points.sizes != scales.sizes)
    return refuse(kScalesSuit);

  const int64_t width = weight.sizes[is_linear(call) ? 0 : 1];
  const Dtype result = is_linear(call) ? dtype_argument(call, "dtype", input.dtype) : input.dtype;
  // Nothing says where groups of unequal length would begin.
  const bool is_ragged =
      scales.rank() == 2 && (scales.sizes[1] == 0 || input.sizes[1] % scales.sizes[1] != 0);
  return accept({input.sizes[0], width})
      .of_dtype(result)
      .computed_by(put_product)
      .in_steps(std::max(input.numel() * width, weight.numel() * 3 * Wide{sizeof(Interval)}))
      .undefined_if(is_ragged || !is_quantizable(result), kNoMeaning);
}

void draw(Draw& draw) {
  const bool linear = is_linear(draw.call());
  draw.enumerate_two_orders();
  Ints sizes = draw.sizes(3);  // rows, inner, columns
  draw.lengthen(sizes, {1});
  const int64_t groups = !linear || draw.maybe() ? 1
                         : draw.is_exhaustive()  ? 2
                                                 : draw.one_of({2, 2, 3, 4, 8});
  if (sizes[1] % groups != 0) sizes[1] += groups - sizes[1] % groups;
  draw.tensor("input", {sizes[0], sizes[1]});
  Tensor& weight = draw_side_input(
      draw, "weight", linear ? Ints{sizes[2], sizes[1]} : Ints{sizes[1], sizes[2]}, Dtype::Int8);
  if (weight.numel() > 0 && !draw.is_exhaustive()) {
    weight.fill = {
        draw.one_of(std::array{Fill::Random, Fill::Normal, Fill::Integers, Fill::Factors}),
        draw.between(0, kMostDrawnSeed)};
  }
  const Ints each = groups > 1 || (linear && draw.rarely(4)) ? Ints{weight.sizes[0], groups}
                                                             : Ints{weight.sizes[0]};
  draw.tensor("weight_scales", each);
  if (draw.rarely(6)) draw.tensor("weight_zero_points", each);
  if (linear && draw.rarely(3))
    draw.set("dtype", static_cast<int64_t>(draw.maybe() ? draw.dtype() : draw.data_dtype()));
}

Spec multiplying(const char* schema) {
  return {
      .schema = schema,
      .rules = {kBothAreMatrices, kInnerSizesAgree, kWeightIsInt8, kFloatsAgree, kScalesSuit},
      .expect = expect,
      .draw = draw,
      .ranks = {2, 2},
      .scope = {.rank = 3, .size = 2},
      .deep_scope = {.rank = 3, .size = 3},
      .out_rank = [](const Case&) { return int64_t{2}; },
      .side_inputs = {"weight"},
      .computes = true,
      .has_dtype = is_quantizable,
      .row_dims = [](const Case& call,
                     int64_t input) { return Ints{input == 0 || is_linear(call) ? 1 : 0}; },
  };
}

}  // namespace

std::vector<Spec> specs() {
  return {
      multiplying("quantized_decomposed::mixed_mm(Tensor input, Tensor weight, Tensor "
                  "weight_scales, Tensor? weight_zero_points) -> Tensor"),
      multiplying("quantized_decomposed::mixed_linear(Tensor input, Tensor weight, Tensor "
                  "weight_scales, Tensor? weight_zero_points, ScalarType? dtype=None) -> Tensor"),
  };
}

}  // namespace stridewise::suite::specs::mixed_matmul

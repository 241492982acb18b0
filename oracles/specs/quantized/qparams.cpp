// Choosing the scale and the zero point that spread the data's span, and 0, over a range of
// integers.
#include "oracles/specs/quantized/channels.h"

namespace stridewise::suite::specs::qparams {
namespace {

constexpr Rule kRangeHoldsZero{"quant_min.range",
                               "quant_min is less than quant_max, and 0 is from one to the other"};
constexpr Rule kInputHasElements{"input.empty", "there is an element to choose by"};

// PyTorch works in the data's own dtype, so each step may be stored.
struct Span {
  Interval low;
  Interval high;
  Interval scale;

  Span(Row x, QuantRange range, double least_scale)
      : low(min(min(x), x[0].with(0))), high(max(max(x), x[0].with(0))) {
    const Interval steps = low.with(static_cast<double>(range.max - range.min));
    scale = max(stored(stored(high - low) / steps), low.with(least_scale));
  }
};

// choose_qparams.Tensor(input, quant_min, quant_max, eps, dtype): for all of input.
Expectation expect_per_tensor(const Case& call) {
  const Tensor& input = call.tensor("input");
  const Dtype dtype = dtype_argument(call, "dtype");
  const QuantRange range = QuantRange::of(call);
  if (!is_quantizable(input.dtype)) return refuse(kInputIsQuantizable);
  if (!is_quantized(dtype) && !is_float8(dtype)) return refuse(kDtypeIsQuantized);
  if (!range.holds(0) || range.min == range.max) return refuse(kRangeHoldsZero);
  if (input.numel() == 0) return refuse(kInputHasElements);

  return accept_each(2, [](int64_t) { return Result{{1}}; })
      .computed_by([=, &call, &input](Evaluation& evaluation) {
        Reader elements = evaluation.read(input, input.dtype);
        const Span span(elements.next_row(wrapped(input.numel())), range,
                        call.argument("eps").real);
        const Interval steps = round(span.low / span.scale);
        const Arithmetic& to = evaluation.arithmetic(Dtype::Int64);
        evaluation.put(0, span.scale);
        evaluation.put(1, steps.magnitude() < 0x1p31
                              ? saturated(static_cast<double>(range.min) - steps, range, to)
                              : Interval::anything(to));
      })
      .or_refuse_if(is_quantized(dtype) && !range.fits(dtype), kRangeFits)
      .undefined_if(is_float8(dtype) || !range.fits(Dtype::Int32), kNoMeaning);
}

// choose_qparams_per_token_asymmetric(input, dtype): for each row, and always for int8.
Expectation expect_per_token(const Case& call) {
  const Tensor& input = call.tensor("input");
  const auto both = [](const Ints& sizes) {
    return accept_each(2, [&](int64_t) { return Result{shape_of(sizes)}; });
  };
  if (input.rank() == 0) return both({}).undefined_if(true, kNoMeaning);
  if (input.sizes.back() == 0) return refuse(kInputHasElements);

  return both(token_sizes(input.sizes))
      .computed_by([&input](Evaluation& evaluation) {
        const QuantRange range = QuantRange::of(Dtype::Int8);
        Reader rows = evaluation.read(input, input.dtype);
        for (Wide left = input.numel() / input.sizes.back(); left > 0; --left) {
          const Span span(rows.next_row(input.sizes.back()), range, 0x1p-23);
          const Interval low = stored(span.low / span.scale);
          const Interval high = stored(span.high / span.scale);
          // One end of the span goes to its end of the range: the end that errs less.
          const Interval zero_point =
              where(stored(low - 128) + stored(high + 127) > low.with(0), -128 - low, 127 - high);
          evaluation.put(0, span.scale);
          evaluation.put(
              1, saturated(round(stored(zero_point)), range, evaluation.arithmetic(Dtype::Int64)));
        }
      })
      .or_refuse_if(dtype_argument(call, "dtype") != Dtype::Int8, kDtypeIsQuantized);
}

void draw_per_tensor(Draw& draw) {
  const int64_t rank = draw.rank();
  Ints sizes = draw.sizes_not_empty_at(rank, ascending(rank));
  if (rank > 0) draw.lengthen(sizes, {draw.is_exhaustive() ? 0 : draw.dim(rank)});
  draw.tensor("input", sizes);
  const Dtype dtype = draw_quantized_dtype(draw);
  draw_range(draw, dtype);
  draw.set("eps", Argument::of_real(draw.rarely(3) ? 0x1p-12 : 0x1p-23));
  draw.set("dtype", static_cast<int64_t>(dtype));
}

void draw_per_token(Draw& draw) {
  const int64_t rank = draw.rank();
  Ints sizes = draw.sizes_not_empty_at(rank, {rank - 1});
  draw.lengthen(sizes, {rank - 1});
  draw.tensor("input", sizes);
  draw.set("dtype", static_cast<int64_t>(Dtype::Int8));
}

}  // namespace

std::vector<Spec> specs() {
  return {
      {.schema = "quantized_decomposed::choose_qparams.Tensor(Tensor input, int quant_min, int "
                 "quant_max, float eps, ScalarType dtype) -> (Tensor, Tensor)",
       .rules = {kInputIsQuantizable, kDtypeIsQuantized, kRangeHoldsZero, kInputHasElements},
       .expect = expect_per_tensor,
       .draw = draw_per_tensor,
       .out_rank = [](const Case&) { return int64_t{1}; },
       .computes = true,
       .has_dtype = is_quantizable,
       .fixed_dtypes = {Dtype::Float64, Dtype::Int64},
       .row_dims = [](const Case& call, int64_t) { return ascending(call.tensors[0].rank()); },
       .lacks = {"empty-null", "empty-first", "empty-huge", "equivalent-order",
                 kResultStrideLimit}},
      {.schema = "quantized_decomposed::choose_qparams_per_token_asymmetric(Tensor input, "
                 "ScalarType dtype) -> (Tensor, Tensor)",
       .rules = {kInputHasElements},
       .expect = expect_per_token,
       .draw = draw_per_token,
       .ranks = {.min = 1},
       .computes = true,
       .has_dtype = is_float,
       .fixed_dtypes = {Dtype::Float64, Dtype::Int64},
       .row_dims = [](const Case& call, int64_t) { return Ints{call.tensors[0].rank() - 1}; },
       .lacks = {"rank-0"}},
  };
}

}  // namespace stridewise::suite::specs::qparams

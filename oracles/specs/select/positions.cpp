// nonzero and repeat_interleave, which list positions of their input. How many depends on what it
// holds, so their draws give it its contents.
#include "oracles/case/values.h"
#include "oracles/draw/draw.h"
#include "oracles/spec/evaluation.h"
#include "oracles/specs/arithmetic/dtypes.h"
#include "oracles/specs/readable.h"

namespace stridewise::suite::specs::positions {
namespace {

// Calls `visit(position, number)` for the elements of the one input, in row-major order.
template <class Visit>
void for_each_number(const Case& call, Visit visit) {
  const Dtype dtype = call.tensors[0].dtype;
  const int64_t width = element_bytes(dtype);
  const Bytes elements = elements_of(call, 0);
  for (int64_t position = 0; position * width < std::ssize(elements); ++position)
    visit(position, decode(dtype, &elements[position * width]));
}

// NaN and the subnormals are not zero, and -0 is.
bool is_zero(const Number& number) {
  return number.is_integer ? number.integer == 0 : number.real == 0 && number.imaginary == 0;
}

Expectation expect_nonzero(const Case& call) {
  const Tensor& self = call.tensor("self");
  if (!is_readable(call, 0)) return accept(Shape{0, self.rank()}).undefined_if(true, kNoMeaning);
  Wide count = 0;
  for_each_number(call, [&](int64_t, const Number& x) { count += is_zero(x) ? 0 : 1; });
  return accept(Shape{count, self.rank()}).computed_by([&call, &self](Evaluation& evaluation) {
    for_each_number(call, [&](int64_t position, const Number& x) {
      if (is_zero(x)) return;
      for (const int64_t coordinate : Index::at_position(position, self.sizes).to_ints())
        evaluation.put(0, Interval::integer(coordinate, kIndexArithmetic));
    });
  });
}

void draw_nonzero(Draw& draw) {
  using enum Fill::Family;
  draw.enumerate_two_orders();
  Ints sizes = draw.sizes(draw.rank());
  draw.lengthen(sizes, {std::ssize(sizes) - 1});
  draw.tensor("self", sizes);
  Tensor& self = draw.call().tensors[0];
  if (self.numel() == 0) return;
  if (draw.maybe(12)) {
    self.values = {0};
    mend_values(self);
  } else if (draw.is_exhaustive()) {
    self.fill = {Integers};
  } else if (self.dtype == Dtype::Bool && draw.options().has(STRIDEWISE_TAKES_ANY_BOOL) &&
             draw.maybe()) {
    self.fill = {Bytes, draw.between(0, kMostDrawnSeed)};
  } else {
    self.fill = {draw.one_of(std::array{Integers, Integers, Integers, Sparse, Sparse, Edges, Edges,
                                        Special, Wide, Random}),
                 draw.between(0, kMostDrawnSeed)};
  }
}

constexpr Rule kRepeatsIsVector{"repeats.rank", "repeats has one dimension"};
constexpr Rule kRepeatsDtype{"repeats.dtype", "repeats is of a signed integer dtype, or uint8"};
constexpr Rule kRepeatsInRange{"repeats.range", "each of repeats is 0 or more"};
constexpr Rule kOutputSizeIsSum{"output_size.sum", "output_size, if given, is the sum of repeats"};

constexpr int64_t kMostSpelledRepeats = 64;

bool is_count_dtype(Dtype dtype) {
  return is_integer(dtype) && (category(dtype) != Category::Unsigned || dtype == Dtype::UInt8);
}

// Nothing if one is negative.
std::optional<Wide> sum_of_repeats(const Case& call) {
  Wide sum = 0;
  Wide least = 0;
  for_each_number(call, [&](int64_t, const Number& count) {
    sum += count.integer;
    least = std::min(least, count.integer);
  });
  return least < 0 ? std::nullopt : std::optional(sum);
}

// Each position, as many times as repeats says there.
Expectation expect_repeat_interleave(const Case& call) {
  const Tensor& repeats = call.tensor("repeats");
  if (repeats.rank() != 1) return refuse(kRepeatsIsVector);
  // PyTorch checks nothing more of an empty one.
  const bool is_empty = repeats.numel() == 0;
  if (!is_count_dtype(repeats.dtype) && !is_empty) return refuse(kRepeatsDtype);
  if (!is_readable(call, 0)) return accept(Shape{0}).undefined_if(true, kNoMeaning);
  const std::optional<Wide> sum = sum_of_repeats(call);
  if (!sum) return refuse(kRepeatsInRange);
  const bool is_misstated = !call.is_none("output_size") && call.integer("output_size") != *sum;
  if (is_misstated && !is_empty) return refuse(kOutputSizeIsSum);
  return accept(Shape{*sum})
      .computed_by([&call, &repeats](Evaluation& evaluation) {
        for_each_number(call, [&](int64_t position, const Number& count) {
          const Interval value = Interval::integer(position, evaluation.arithmetic(repeats.dtype));
          for (Wide left = count.integer; left > 0; --left) evaluation.put(0, value);
        });
      })
      .or_refuse_if(is_misstated, kOutputSizeIsSum);
}

// A family may give negative numbers, or too many in all.
void draw_many_repeats(Draw& draw, Tensor& repeats) {
  constexpr int kFillsTried = 4;
  for (int attempt = 0; attempt < kFillsTried; ++attempt) {
    repeats.fill = {Fill::Integers, draw.between(0, kMostDrawnSeed)};
    if (sum_of_repeats(draw.call()).value_or(kVast) <= draw.most_result_elements()) return;
  }
  repeats.fill.reset();
  repeats.values = {1};
}

void draw_repeat_interleave(Draw& draw) {
  Ints sizes = draw.breaking(kResultSizeLimit) ? Ints{draw.between(2, 4)} : draw.sizes(1);
  draw.lengthen(sizes, {0});
  if (draw.breaking(kResultSizeLimit) || (draw.dtype() == Dtype::Int32 && draw.rarely(2)))
    draw.settle(Dtype::Int64);
  draw.tensor("repeats", sizes);
  Tensor& repeats = draw.call().tensors[0];
  if (sizes[0] > kMostSpelledRepeats) {
    draw_many_repeats(draw, repeats);
  } else {
    repeats.values.resize(sizes[0]);
    for (int64_t& count : repeats.values)
      count = draw.rarely(16) ? draw.between(4, 127) : (draw.between(0, 3) + 1) % 4;
  }
  if (draw.breaking(kResultSizeLimit))
    repeats.values[0] = repeats.values[1] =
        draw.one_of({int64_t{1} << 31, int64_t{1} << 32, INT64_MAX});
  if (!repeats.values.empty() && draw.breaking(kRepeatsInRange))
    repeats.values[draw.dim(std::ssize(repeats.values))] = -draw.between(1, 3);
  if (draw.maybe(3)) draw.set("output_size", wrapped(sum_of_repeats(draw.call()).value_or(0)));
}

Ints every_dim(const Case& call, int64_t input) { return ascending(call.tensors[input].rank()); }

}  // namespace

std::vector<Spec> specs() {
  return {
      {.schema = "aten::nonzero(Tensor self) -> Tensor",
       .expect = expect_nonzero,
       .draw = draw_nonzero,
       .out_rank = [](const Case&) { return int64_t{2}; },
       .computes = true,
       .has_dtype = has_arithmetic,
       .fixed_dtypes = {Dtype::Int64},
       .row_dims = every_dim,
       .lacks = {kResultStrideLimit, "values-offset", "values-ties", "values-logits"}},
      {.schema =
           "aten::repeat_interleave.Tensor(Tensor repeats, *, SymInt? output_size=None) -> Tensor",
       .rules = {kRepeatsIsVector, kRepeatsDtype, kRepeatsInRange, kOutputSizeIsSum},
       .expect = expect_repeat_interleave,
       .draw = draw_repeat_interleave,
       .ranks = {.min = 1, .max = 1},
       .scope = {.rank = 1, .size = 4},
       .deep_scope = {.rank = 1, .size = 6},
       .also_breaks = {kResultSizeLimit},
       .out_rank = [](const Case&) { return int64_t{1}; },
       .computes = true,
       .has_dtype = is_count_dtype,
       .row_dims = every_dim,
       .lacks = {"values-sparse", "values-special", "values-offset", "values-ties", "values-logits",
                 "mixed-orders", "all-reordered", "equivalent-order", "empty-first", "empty-last",
                 "empty-huge", "distinct-sizes"}},
  };
}

}  // namespace stridewise::suite::specs::positions

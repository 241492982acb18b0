// The random operators. No element has one right value, so they are judged by what must hold.
#include <numbers>

#include "oracles/case/text.h"
#include "oracles/spec/evaluation.h"
#include "oracles/specs/dims.h"
#include "oracles/specs/making/chance.h"
#include "oracles/specs/making/made_dtype.h"

namespace stridewise::suite::specs::random {
namespace {

constexpr Rule kDtypeIsFloat{"dtype.kind", "the dtype is a floating-point or a complex one"};
constexpr Rule kInputIsFloat{"input.dtype",
                             "in training, input is neither of integers nor of bools"};
constexpr Rule kChanceInRange{"p.range", "p is in [0, 1]"};

// One draw in so many has thousands of elements, without which a test of chance has no power.
constexpr uint32_t kOddsOfMany = 8;

struct Distribution {
  Interval (*range)(const Arithmetic& arithmetic);
  double (*share_below)(double value);
};

constexpr Distribution kUniform{[](const Arithmetic& arithmetic) {
                                  return Interval::between(
                                      -0.0, 1 - format_of(arithmetic.dtype).unit, arithmetic);
                                },
                                [](double value) { return value; }};

// One number in 10^27 lies further out.
constexpr Distribution kNormal{
    [](const Arithmetic& arithmetic) { return Interval::between(-11, 11, arithmetic); },
    [](double value) { return std::erfc(-value / std::numbers::sqrt2) / 2; }};

std::vector<double> result_values(Evaluation& evaluation, int64_t result, Wide count) {
  Reader reader = evaluation.read_result(result);
  std::vector<double> values(static_cast<size_t>(count));
  for (double& value : values) {
    const Interval next = reader.next();
    value = next.is_exact() ? static_cast<double>(next.whole) : next.low;
  }
  return values;
}

// What an out holds before the call is a small number, which a normal distribution has too.
std::optional<Flaw> flaw_in_coverage(std::span<const double> values, Dtype dtype) {
  std::array<std::byte, 8> prefill{};
  prefill.fill(kPrefill);
  const int64_t untouched = std::ranges::count(values, load_float(dtype, prefill.data()));
  const Chance chance{0, dtype == Dtype::Float16 ? coarseness_of(dtype) : 0x1p-30};
  const bool is_wide = element_bytes(dtype) > 2;  // then one number in 10^23 has those very bits
  if (is_wide ? untouched == 0 : !is_unlikely(untouched, std::ssize(values), chance))
    return std::nullopt;
  return Flaw{"that it never wrote",
              concat(untouched, " of ", values.size(), " elements were not written")};
}

Expectation expect_sample(Distribution distribution, const Ints& sizes, Dtype dtype) {
  if (any_negative(sizes)) return refuse(kNoNegativeSize);
  const Wide count = product(sizes);
  if (is_whole(dtype) && count > 0) return refuse(kDtypeIsFloat);
  const auto formula = [=](Evaluation& evaluation) {
    const Interval range = distribution.range(evaluation.arithmetic(dtype));
    for (Wide i = 0; i < count; ++i) {
      const std::optional<Interval> left = evaluation.left_next(0);
      evaluation.put(0, left && !left->is_nan() && range.contains(left->low) ? *left : range);
    }
  };
  const auto relation = [=](Evaluation& evaluation) {
    const std::vector<double> values = result_values(evaluation, 0, count);
    if (auto flaw = flaw_in_coverage(values, dtype)) return flaw;
    return flaw_in_sample(values, distribution.share_below, coarseness_of(dtype));
  };
  return accept(shape_of(sizes))
      .computed_by(formula)
      .such_that(relation)
      .or_refuse_if(is_whole(dtype), kDtypeIsFloat)
      .undefined_if(!is_real(dtype), kNoMeaning);
}

void draw_sample(Draw& draw) {
  draw.set("size", draw_made_sizes(draw, kOddsOfMany));
  ask_for(draw, draw.dtype(), Dtype::Float32);
}

Spec sampler(Distribution distribution, Schema schema) {
  const auto expect = [=](const Case& call) {
    return in_made_dtype(call, Dtype::Float32, [&](Dtype dtype) {
      return expect_sample(distribution, call.ints("size"), dtype);
    });
  };
  return {.schema = std::move(schema),
          .rules = {kNoNegativeSize, kDtypeIsFloat},
          .expect = expect,
          .draw = draw_sample,
          .also_breaks = {kResultRankLimit, kResultSizeLimit},
          .out_rank = length_of_size,
          .out_follows_dtype = true,
          .can_grow = true,
          .computes = true,
          .varies = true,
          .is_random = true,
          .has_dtype = is_float};
}

// input * mask / (1 - p), for the mask that the kernel chose.
void put_dropout(const Tensor& input, double p, Evaluation& evaluation) {
  Reader reader = evaluation.read(input, input.dtype);
  const Interval share = 1 - Interval::constant(p, evaluation.arithmetic(input.dtype));
  for (Wide left = input.numel(); left > 0; --left) {
    const Interval x = reader.next();
    const Interval mask =
        p == 0 || p == 1 ? Interval::integer(p == 0 ? 1 : 0, kBoolArithmetic)
                         : evaluation.left_next(1).value_or(Interval::anything(kBoolArithmetic));
    const Interval kept = p == 0 ? x : x / share;
    // With p = 1, PyTorch multiplies by zero on one device and writes zeros on another.
    const Interval dropped = either_zero(p == 1 ? either(x * 0, x.with(0)) : x * 0);
    evaluation.put(0, where(mask, kept, dropped));
    evaluation.put(1, mask);
  }
}

Expectation expect_dropout(const Case& call) {
  const Tensor& input = call.tensor("input");
  const bool trains = call.is_none("train") || call.integer("train") != 0;
  const double given = call.argument("p").real;
  const bool is_chance = given >= 0 && given <= 1;
  if (trains && input.numel() > 0) {
    if (!is_chance) return refuse(kChanceInRange);
    if (is_whole(input.dtype)) return refuse(kInputIsFloat);
  }
  const double p = trains ? given : 0;
  const auto relation = [=, &input](Evaluation& evaluation) {
    auto flaw = flaw_in_truths(result_values(evaluation, 1, input.numel()),
                               Chance::about(1 - p, coarseness_of(input.dtype)));
    if (flaw) flaw->message.insert(0, "of the mask, ");
    return flaw;
  };
  return accept_each(2, [&](int64_t) { return Result{shape_of(input.sizes)}; })
      .computed_by([=, &input](Evaluation& evaluation) { put_dropout(input, p, evaluation); })
      .such_that(relation)
      .or_refuse_if(!is_chance, kChanceInRange)
      .undefined_if(!is_float(input.dtype), kNoMeaning);
}

void draw_dropout(Draw& draw) {
  constexpr std::array kChances{0.5, 0.0, 1.0,  0.1, 0.1,  0.2,  0.25,
                                0.3, 0.5, 0.75, 0.9, 0.01, 0.999};
  constexpr std::array<double, 6> kNoChances{1.5, -0.5, 1.001, -0.001, kInfinity, NAN};
  draw.enumerate_two_orders();
  draw.tensor("input", draw_made_sizes(draw, kOddsOfMany));
  draw.set("p", Argument::of_real(draw.breaking(kChanceInRange) ? draw.one_of(kNoChances)
                                  : draw.is_exhaustive()        ? kChances[draw.between(0, 2)]
                                                                : draw.one_of(kChances)));
  if (!draw.rarely(8)) draw.set("train", Argument::of_bool(!draw.maybe(8)));
}

}  // namespace

std::vector<Spec> specs() {
  return {
      sampler(kUniform, "aten::rand(SymInt[] size, *, ScalarType? dtype=None) -> Tensor"),
      sampler(kNormal, "aten::randn(SymInt[] size, *, ScalarType? dtype=None) -> Tensor"),
      {.schema = "aten::native_dropout(Tensor input, float p, bool? train) -> (Tensor, Tensor)",
       .rules = {kChanceInRange, kInputIsFloat},
       .expect = expect_dropout,
       .draw = draw_dropout,
       .computes = true,
       .varies = true,
       .is_random = true,
       .has_dtype = is_float,
       .fixed_dtypes = {std::nullopt, Dtype::Bool}},
  };
}

}  // namespace stridewise::suite::specs::random

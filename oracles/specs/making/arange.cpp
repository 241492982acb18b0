// arange(start, end, step): the numbers start + i * step, up to but without end.
#include "oracles/spec/evaluation.h"
#include "oracles/specs/making/made_dtype.h"

namespace stridewise::suite::specs::arange {
namespace {

constexpr Rule kEndIsFinite{"end.finite", "the ends of the range are finite"};
constexpr Rule kEndIsAhead{"end.direction", "the steps lead towards end, unless they start there"};
constexpr Rule kStepMoves{"step.zero", "step is neither 0 nor NaN"};
constexpr Rule kDtypeCounts{"dtype.bool", "the dtype is not bool"};

bool is_integral(const Argument& number) { return number.kind != Argument::Kind::Real; }

double real_of(const Argument& number) {
  return is_integral(number) ? static_cast<double>(number.integer) : number.real;
}

bool has_step(const Case& call) { return !call.schema->overload.empty(); }

struct Range {
  Argument start = Argument::of_int(0);
  Argument end;
  Argument step = Argument::of_int(1);

  static Range of(const Case& call) {
    if (!has_step(call)) return {.end = call.argument("end")};
    return {call.argument("start"), call.argument("end"), call.argument("step")};
  }

  bool is_of_integers() const {
    return is_integral(start) && is_integral(end) && is_integral(step);
  }
  Dtype inferred_dtype() const { return is_of_integers() ? Dtype::Int64 : Dtype::Float32; }

  // ceil((end - start) / step), in float64 and exactly.
  Wide rounded_count() const {
    const double count = std::ceil((real_of(end) - real_of(start)) / real_of(step));
    return count < 0x1p62 ? static_cast<int64_t>(count) : INT64_MAX;
  }
  Wide count() const {
    if (!is_of_integers()) return rounded_count();
    const Wide stride = magnitude(step.integer);
    return (magnitude(Wide{end.integer} - start.integer) + stride - 1) / stride;
  }
};

// PyTorch counts integers exactly only for int64, and there only while they are within it.
bool has_doubtful_count(const Range& range, Dtype dtype) {
  if (!range.is_of_integers()) return false;
  const Wide span = Wide{range.end.integer} - range.start.integer;
  if (span != 0 && (span < 0) != (range.step.integer < 0)) return true;
  return dtype == Dtype::Int64 ? magnitude(span + range.step.integer) > INT64_MAX
                               : range.count() != range.rounded_count();
}

std::optional<int64_t> whole_of(const Argument& number) {
  if (is_integral(number)) return number.integer;
  if (number.real != std::trunc(number.real) || std::fabs(number.real) > 0x1p53)
    return std::nullopt;
  return static_cast<int64_t>(number.real);
}

// Whether an integer dtype holds every element as it is.
bool holds_all(Dtype dtype, const Range& range) {
  const std::optional<int64_t> start = whole_of(range.start);
  const std::optional<int64_t> step = whole_of(range.step);
  if (!start || !step) return false;
  const Wide last = *start + std::clamp<Wide>(range.count() - 1, 0, INT32_MAX) * *step;
  return std::min<Wide>(*start, last) >= lowest(dtype) &&
         std::max<Wide>(*start, last) <= highest(dtype);
}

// The largest power of two of which a finite number is a multiple.
double grain_of(double number) {
  if (number == 0) return kInfinity;
  int exponent = 0;
  const auto digits =
      static_cast<uint64_t>(std::ldexp(std::frexp(std::fabs(number), &exponent), 53));
  return std::ldexp(1, exponent - 53 + std::countr_zero(digits));
}

void put_integers(const Range& range, Dtype dtype, Evaluation& evaluation) {
  const Arithmetic& arithmetic = evaluation.arithmetic(dtype);
  const Wide start = whole_of(range.start).value_or(0);
  const Wide step = whole_of(range.step).value_or(0);
  for (Wide i = 0, count = range.count(); i < count; ++i)
    evaluation.put(0, Interval::integer(wrapped(start + i * step), arithmetic));
}

// A kernel may add a lane's steps to the start of its vector, and so round twice more.
void put_floats(const Range& range, Dtype dtype, Evaluation& evaluation) {
  const Interval start = evaluation.read(range.start, dtype, Taken::AsIs).next();
  const Interval step = evaluation.read(range.step, dtype, Taken::AsIs).next();
  const double exact_below =
      std::min(grain_of(real_of(range.start)), grain_of(real_of(range.step))) /
      start.arithmetic->format->unit;
  evaluation.put(0, either_zero(start));
  for (int64_t i = 1, count = wrapped(range.count()); i < count; ++i) {
    const Interval steps = step * static_cast<double>(i);
    const double size = start.magnitude() + steps.magnitude();
    evaluation.put(0, either_zero(loosened(start + steps, size < exact_below ? 0 : 1, size)));
  }
}

Expectation expect_range(const Range& range, Dtype dtype) {
  const double start = real_of(range.start);
  const double end = real_of(range.end);
  const double step = real_of(range.step);
  if (is_bool(dtype)) return refuse(kDtypeCounts);
  if (step == 0 || std::isnan(step)) return refuse(kStepMoves);
  if (!std::isfinite(start) || !std::isfinite(end)) return refuse(kEndIsFinite);
  if (step > 0 ? end < start : end > start) return refuse(kEndIsAhead);
  return accept(Shape{range.count()})
      .computed_by([=](Evaluation& evaluation) {
        (is_integer(dtype) ? put_integers : put_floats)(range, dtype, evaluation);
      })
      .undefined_if(!is_real_number(dtype) || has_doubtful_count(range, dtype), kNoMeaning)
      .undefined_if(is_integer(dtype) && !holds_all(dtype, range), kScalarFits);
}

Expectation expect(const Case& call) {
  const Range range = Range::of(call);
  return in_made_dtype(call, range.inferred_dtype(),
                       [&](Dtype dtype) { return expect_range(range, dtype); });
}

// They lie within the dtype, often at an end of it or where a float can no longer count.
Range draw_integers(Draw& draw, Dtype dtype, int64_t count) {
  const Wide least = is_integer(dtype) ? lowest(dtype) : -(Wide{1} << 40);
  const Wide most = std::min<Wide>(is_integer(dtype) ? highest(dtype) : -least, INT64_MAX);
  count = wrapped(std::min<Wide>(count, most - least));
  if (!has_step(draw.call()))
    return {.end = Argument::of_int(wrapped(std::min<Wide>(count, most + 1)))};

  const Wide wanted = draw.rarely(10)        ? (Wide{1} << draw.between(8, 54)) + 1
                      : draw.is_exhaustive() ? draw.between(1, 3)
                                             : draw.one_of({1, 1, 1, 2, 3, 7, 100});
  const Wide stride = std::clamp<Wide>((most - least) / 2 / std::max<int64_t>(count, 1), 1, wanted);
  const Wide span = count == 0 ? 0 : count * stride - draw.position(0, wrapped(stride) - 1);
  Wide low = draw.is_exhaustive() ? draw.between(-1, 1) : draw.maybe() ? draw.between(-70, 70) : 0;
  if (draw.rarely(dtype == Dtype::Int64 ? 2 : 4)) {
    low = (Wide{1} << draw.one_of({24, 8, 11, 31, 53, 63})) - draw.between(0, count);
    low = draw.maybe(3) ? -low : low;
  }
  low = std::clamp(low, least, most - span);
  const auto integer = [](Wide value) { return Argument::of_int(wrapped(value)); };
  if (draw.maybe(4)) return {integer(low + span), integer(low), integer(-stride)};
  return {integer(low), integer(low + span), integer(stride)};
}

// The end is often a whole number of steps away, where the count hangs on a rounding.
Range draw_reals(Draw& draw, int64_t count) {
  const double steps = static_cast<double>(count) - (count > 0 && draw.maybe() ? 0.5 : 0);
  if (!has_step(draw.call())) return {.end = Argument::of_real(steps)};
  const auto finite_or = [&](int64_t plain) {
    const Argument number = draw.number(true);
    const double size = std::fabs(real_of(number));
    return size > 0 && size < 1e30 ? number : Argument::of_int(plain);
  };
  const Argument start = draw.maybe() ? finite_or(0) : Argument::of_int(0);
  const Argument step = finite_or(1);
  return {start, Argument::of_real(real_of(start) + steps * real_of(step)), step};
}

void draw(Draw& draw) {
  const int64_t count = draw_made_sizes(draw, 10)[0];
  const Dtype dtype = draw.rarely(5) ? Dtype::Int64 : draw.dtype();  // as positions are
  Range range = draw.rarely(is_integer(dtype) ? 12 : 2) ? draw_reals(draw, count)
                                                        : draw_integers(draw, dtype, count);
  if (is_integral(range.end) && draw.rarely(16)) range.end = Argument::of_real(real_of(range.end));
  if (draw.breaking(kStepMoves)) range.step = Argument::of_real(draw.maybe(4) ? NAN : 0);
  if (draw.breaking(kEndIsFinite)) {
    (has_step(draw.call()) && draw.maybe() ? range.start : range.end) =
        Argument::of_real(draw.one_of(std::array<double, 3>{kInfinity, -kInfinity, NAN}));
  }
  if (draw.breaking(kResultSizeLimit))
    range = {.end = Argument::of_int((int64_t{1} << 32) + std::min<int64_t>(count, 64))};
  draw.set("end", range.end);
  if (has_step(draw.call())) {
    draw.set("start", range.start);
    draw.set("step", range.step);
  }
  ask_for(draw, draw.breaking(kDtypeCounts) ? Dtype::Bool : dtype, range.inferred_dtype());
}

Spec spec(Schema schema, std::vector<Rule> rules) {
  return {.schema = std::move(schema),
          .rules = std::move(rules),
          .expect = expect,
          .draw = draw,
          .ranks = {.min = 1, .max = 1},
          .scope = {.rank = 1, .size = 9},
          .deep_scope = {.rank = 1, .size = 70},
          .also_breaks = {kResultSizeLimit},
          .out_follows_dtype = true,
          .can_grow = true,
          .computes = true,
          .has_dtype = is_real_number,
          .lacks = {"rank-0", "all-reordered", "equivalent-order", "empty-first", "empty-last",
                    "empty-huge", "distinct-sizes"}};
}

}  // namespace

std::vector<Spec> specs() {
  return {spec("aten::arange(Scalar end, *, ScalarType? dtype=None) -> Tensor",
               {kEndIsFinite, kEndIsAhead, kDtypeCounts}),
          spec(Schema("aten::arange.start_step(Scalar start, Scalar end, Scalar step=1, *, "
                      "ScalarType? dtype=None) -> Tensor")
                   .with_outs_as("start_out"),
               {kEndIsFinite, kEndIsAhead, kStepMoves, kDtypeCounts})};
}

}  // namespace stridewise::suite::specs::arange

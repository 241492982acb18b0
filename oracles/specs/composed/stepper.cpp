#include "oracles/specs/composed/stepper.h"

#include "oracles/case/print.h"
#include "oracles/case/text.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/specs/arithmetic/dtypes.h"

namespace stridewise::suite::specs::composed {
namespace {

// A kernel may work out a scale in its own precision, or fold it into another factor.
constexpr double kUlpsOfScale = 4;

// Within these, three factors stay in range in whatever order a kernel takes them.
Interval tamed(const Interval& x) {
  if (x.is_exact() || !x.is_finite() || x.low == 0) return x;
  const double most = x.arithmetic->dtype == Dtype::Float64 ? 0x1p300 : 0x1p40;
  if (x.magnitude() > most) return x.unknown();
  if (x.magnitude() >= 1 / most || x.arithmetic->manner->simulates) return x;
  return either(x.with(std::copysign(0, x.low)), x.with(std::copysign(1 / most, x.low)));
}

// A kernel may round another multiple of it, as flash attention does, so either way may be the
// nearest.
Interval maybe_rounded(Interval x, const FloatFormat& format, Array::Rounding rounding) {
  if (x.is_nan() || x.arithmetic->manner->simulates ||
      (x.is_point() && format.nearest(x.low) == x.low))
    return x;
  const auto moved = [&](double end, double towards) {
    if (end == 0 || std::isinf(end)) return end;
    const double step = towards * std::max(std::fabs(end), format.least_normal) * format.unit;
    const double size = std::max(std::fabs(end) + (end < 0 ? -step : step), 0.0);
    const bool overflows =
        rounding == Array::Whole && size > std::max(format.largest, std::fabs(end));
    return std::copysign(overflows ? kInfinity : size, end);
  };
  x.low = moved(x.low, -1);
  x.high = moved(x.high, 1);
  return x;
}

Interval interval_of(const Argument& number, const Arithmetic& arithmetic) {
  if (number.kind != Argument::Kind::Real) return Interval::integer(number.integer, arithmetic);
  return Interval::constant(number.real, arithmetic);
}

Intervals moved_by(const Result& result, const Case& call, const Expectation& expectation,
                   std::span<const Intervals* const> inputs, const Arithmetic& arithmetic) {
  const Number& fill = expectation.fill;
  const auto value_of = [&](const Element& from) {
    if (from.tensor == nullptr) {
      return interval_of(
          fill.is_integer ? Argument::of_int(wrapped(fill.integer)) : Argument::of_real(fill.real),
          arithmetic);
    }
    const Interval& x =
        (*inputs[from.tensor - call.tensors.data()])[from.tensor->offset_of(from.at)];
    return x.arithmetic == &arithmetic ? x : promoted(x, arithmetic);
  };
  const Ints sizes = result.narrow_sizes();
  Intervals elements(static_cast<size_t>(product(sizes)), Interval::anything(arithmetic));
  for (Index at(std::ssize(sizes)); Interval & element : elements) {
    if (!result.source) break;
    element = value_of(result.source(at));
    for (const Element& other :
         expectation.other_sources ? expectation.other_sources(at) : std::vector<Element>())
      element = either(element, value_of(other));
    at.advance(sizes);
  }
  return elements;
}

void give_indices(Tensor& index, const Intervals& elements) {
  for (const Interval& each : elements) {
    if (each.may_be_nan) throw NoVerdict();
    index.values.push_back(each.whole);
  }
}

void check_has_meaning(const Case& call, const Expectation& expectation) {
  const auto is_within_limits = [](const Result& result) {
    return limit_fault(result).empty() &&
           fits_int32(result.narrow_sizes(), ascending(std::ssize(result.sizes)));
  };
  if (expectation.verdict == Verdict::Accept &&
      std::ranges::all_of(expectation.results, is_within_limits))
    return;
  throw StepError(concat("`", to_text(call), "` ",
                         expectation.is_valid() ? "has no one meaning"
                                                : concat("breaks the rule that ",
                                                         demand_of(*call.spec, expectation.rule))));
}

bool is_scaling(const BoundStep& step) {
  const Case& call = step.call;
  const auto is_real = [](const Value* each) { return each->is(Argument::Kind::Real); };
  return (call.schema->base == "mul" || call.schema->base == "div") &&
         (call.arguments[1].kind == Argument::Kind::Real ||
          std::ranges::any_of(step.inputs, is_real));
}

}  // namespace

void Stepper::charge(Wide elements, Wide products) {
  elements_ += elements;
  products_ += products;
  if (elements_ > kMostElements || products_ > kMostProducts)
    throw StepError("its tensors are too large for the suite to work out a bound");
}

Array Stepper::input(const Tensor& tensor) {
  charge(tensor.numel(), 0);
  Array array{tensor.dtype, tensor.sizes};
  if (evaluation_ == nullptr) return array;
  const Arithmetic& arithmetic = evaluation_->step_arithmetic(working_dtype_for(tensor.dtype));
  Reader reader = evaluation_->read(tensor, tensor.dtype);
  Intervals elements(static_cast<size_t>(tensor.numel()));
  for (Interval& element : elements) {
    element = promoted(reader.next(), arithmetic);
    if (computes_) element = tamed(element);
  }
  array.elements = std::make_shared<const Intervals>(std::move(elements));
  return array;
}

std::shared_ptr<const Intervals> Stepper::elements_for(const Value& value, Dtype dtype,
                                                       bool rounds) const {
  if (value.kind != Value::Tensor) {
    return std::make_shared<const Intervals>(
        value.is_number() ? 1 : 0, interval_of(value.plain, evaluation_->step_arithmetic(dtype)));
  }
  const Array& array = value.array;
  if (!rounds || array.rounding == Array::None) return array.elements;
  Intervals elements = *array.elements;
  for (Interval& each : elements)
    each = maybe_rounded(each, format_of(array.dtype), array.rounding);
  return std::make_shared<const Intervals>(std::move(elements));
}

Array Stepper::map(const Array& array, Dtype dtype, Array::Rounding rounding,
                   Interval (*formula)(const Interval&)) {
  charge(product(array.sizes), 0);
  computes_ |= is_float(dtype);
  Array result{dtype, array.sizes, nullptr,
               working_dtype_for(dtype) == dtype ? Array::None : rounding};
  if (evaluation_ == nullptr) return result;
  const Arithmetic& arithmetic = evaluation_->step_arithmetic(working_dtype_for(dtype));
  Intervals elements = *elements_for(Value::of(array), dtype, true);
  for (Interval& each : elements) each = formula(promoted(each, arithmetic));
  result.elements = std::make_shared<const Intervals>(std::move(elements));
  return result;
}

std::vector<Intervals> Stepper::results_of(BoundStep& step, const Expectation& expectation,
                                           std::span<const Intervals* const> inputs) const {
  Case& call = step.call;
  std::vector<Intervals> results;
  Pooled<Tensor> outs;
  for (const Result& result : expectation.results) {
    outs.push_back(exact_out(call, expectation, result));
    if (expectation.formula) continue;
    results.push_back(moved_by(result, call, expectation, inputs,
                               evaluation_->step_arithmetic(outs.back().dtype)));
  }
  if (!expectation.formula) return results;
  call.set_outs(std::move(outs));
  results = evaluation_->run_step(call, expectation, inputs);
  const bool scales = is_scaling(step);
  const bool multiplies_matrices = call.spec->file_stem == "matmul";
  for (Interval& each : results.front()) {
    if (each.is_exact()) break;
    if (scales) each = rounded(each, kUlpsOfScale);
    // A kernel may skip a masked product, or add -inf to it, and so hide a NaN or spread one.
    if (multiplies_matrices && !each.is_finite()) throw NoVerdict();
  }
  return results;
}

Value Stepper::take(std::span<const Spec* const> overloads, const Operands& operands) {
  BoundStep step = bind(overloads, operands);
  Case& call = step.call;
  for (int64_t i = 0; evaluation_ != nullptr && i < call.input_count(); ++i) {
    if (call.is_index(i))
      give_indices(call.tensors[i], *elements_for(*step.inputs[i], Dtype::Int64, false));
  }
  const Expectation expectation = expect_of_inputs(call);
  check_has_meaning(call, expectation);
  for (const Result& result : expectation.results) charge(product(result.sizes), 0);
  charge(0, expectation.steps);

  // Elements that only move are rounded when a later step computes with them.
  const bool computes = expectation.formula != nullptr;
  computes_ |= computes && step.real_dtype;
  Array::Rounding rounding = computes || call.inputs().empty() ? Array::WithinRange : Array::None;
  Pooled<std::shared_ptr<const Intervals>> held;
  Pooled<const Intervals*> inputs;
  for (const Value* input : step.inputs) {
    const bool passes_on = !computes && input->array.dtype == step.real_dtype;
    rounding = std::max(rounding, passes_on ? input->array.rounding : Array::WithinRange);
    if (evaluation_ == nullptr) continue;
    held.push_back(elements_for(*input, call.tensors[inputs.size()].dtype, !passes_on));
    inputs.push_back(held.back().get());
  }
  std::vector<Intervals> elements;
  if (evaluation_ != nullptr) elements = results_of(step, expectation, inputs);

  Value list{.kind = Value::List};
  for (size_t i = 0; i < expectation.results.size(); ++i) {
    Array array{result_dtype(call, expectation, i), expectation.results[i].narrow_sizes()};
    if (is_float(array.dtype)) array.dtype = step.real_dtype.value_or(array.dtype);
    if (working_dtype_for(array.dtype) != array.dtype) array.rounding = rounding;
    if (evaluation_ != nullptr)
      array.elements = std::make_shared<const Intervals>(std::move(elements[i]));
    list.entries.push_back(Value::of(std::move(array)));
  }
  return call.schema->has_several_outs() ? list : list.entries.front();
}

}  // namespace stridewise::suite::specs::composed

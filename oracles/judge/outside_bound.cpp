#include "oracles/judge/outside_bound.h"

#include <cstdio>

#include "oracles/case/offset.h"
#include "oracles/case/text.h"
#include "oracles/case/values.h"
#include "oracles/judge/cause.h"
#include "oracles/judge/wrong_number.h"

namespace stridewise::suite {
namespace {

std::string text_of(double value, Dtype dtype) {
  std::string text;
  append_float(text, nearest_bits(value, dtype), dtype);
  return text;
}

std::string rounded_text(double value) {
  char digits[32] = {};
  std::snprintf(digits, sizeof digits, value < 1e6 && value >= 100 ? "%.0f" : "%.3g", value);
  return digits;
}

double ulp_at(double size, const FloatFormat& format) {
  return power_of_two(std::max(exponent_of(size), format.least_exponent)) * 2 * format.unit;
}

// In half widths of the bound from its middle, where each end has half a ULP more for rounding.
double error_of(const Interval& bound, const std::byte* bytes) {
  const Dtype dtype = bound.arithmetic->dtype;
  const Number got = decode(dtype, bytes);
  const double error =
      bound.is_exact()
          ? 2 * static_cast<double>(got.integer - bound.wide())
          : (got.real - std::midpoint(bound.low, bound.high)) /
                (bound.high / 2 - bound.low / 2 + ulp_at(bound.magnitude(), format_of(dtype)) / 2);
  if (admits(bound, bytes)) return std::fabs(error) <= 1 ? error : 0;
  if (!(std::fabs(error) < Scene::kFarthest)) return Scene::kFarthest;
  return std::copysign(std::max(std::fabs(error), 1.01), error);
}

std::string distance_from(const Interval& bound, const Number& got) {
  if (bound.is_exact()) {
    const auto past = static_cast<double>(got.integer - bound.wide());
    return ", which is " + rounded_text(past < 0 ? -past : past - bound.high) + " away";
  }
  if (bound.is_nan()) return "";
  const double end = std::clamp(got.real, bound.low, bound.high);
  const double distance = std::fabs(got.real - end);
  if (distance == 0 || !std::isfinite(distance)) return "";
  const double ulps = distance / ulp_at(end, format_of(bound.arithmetic->dtype));
  return concat(
      ", which is ", rounded_text(distance), " away",
      ulps < 1e9 ? concat(", or ", rounded_text(ulps), ulps == 1 ? " ULP" : " ULPs") : "");
}

// A kernel has a branch for each value of a string argument.
std::string forms_of(const Case& call) {
  std::string text;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Parameter& parameter = call.schema->parameters[i];
    if (call.arguments[i].kind == Argument::Kind::String && parameter.fallback != call.arguments[i])
      text += concat(" with ", parameter.name, " \"", call.arguments[i].text, "\"");
  }
  return text;
}

std::string name_of(const Computed& computed, const Bound& bound) {
  const Case& call = computed.call;
  const Tensor holder = holder_of(call, computed.expectation, bound.result);
  const int64_t outs = std::ssize(computed.expectation.results);
  const int64_t number = bound.result < outs ? call.result_tensor(bound.result)
                                             : call.updated_inputs()[bound.result - outs];
  return concat(category(holder.dtype) != Category::Complex ? ""
                : bound.part == 0                           ? "the real part of "
                                                            : "the imaginary part of ",
                call.tensor_name(number), index_at_offset(holder, bound.offset).to_ints());
}

// One byte has the value that fills an out too often to tell, unless it is a bool.
bool was_written(Dtype dtype, const std::byte* bytes) {
  return find_written({bytes, static_cast<size_t>(element_bytes(dtype))}) != nullptr ||
         (element_bytes(dtype) == 1 && dtype != Dtype::Bool);
}

// No lack of precision explains that, though a loose bound may admit what fills an out.
bool is_first_unwritten(const Computed& computed, const Manner& manner, const Marks& wrong) {
  bool is_unwritten = false;
  computed.for_each_bound(manner, [&](size_t number, const Bound& bound) {
    if (!wrong[number]) return true;
    is_unwritten = !was_written(bound.values.arithmetic->dtype, computed.bytes_of(bound));
    return false;
  });
  return is_unwritten;
}

// It is of all the elements if they are few, and else of those around the one with that number.
std::vector<double> errors_around(const Computed& computed, const Manner& manner, size_t centre,
                                  int64_t compared) {
  const auto first = static_cast<size_t>(
      std::clamp<int64_t>(static_cast<int64_t>(centre) - Scene::kMostErrors / 4, 0,
                          std::max<int64_t>(compared - Scene::kMostErrors, 0)));
  std::vector<double> errors;
  computed.for_each_bound(manner, [&](size_t number, const Bound& bound) {
    if (number >= first)
      errors.push_back(static_cast<float>(error_of(bound.values, computed.bytes_of(bound))));
    return std::ssize(errors) < Scene::kMostErrors;
  });
  return errors;
}

}  // namespace

std::string describe(const Interval& bound) {
  if (bound.is_exact()) {
    if (bound.may_be_nan) return "anything";
    const std::string least = describe(Number::from_integer(bound.wide()));
    return bound.high == 0 ? least
                           : concat(least, " to ", bound.whole + static_cast<int64_t>(bound.high));
  }
  if (bound.is_nan()) return "nan";
  if (bound.may_be_nan && bound.low == -kInfinity && bound.high == kInfinity) return "anything";
  const Dtype dtype = bound.arithmetic->dtype;
  const std::string high = text_of(bound.high, dtype);
  return concat(bound.low == bound.high ? high : text_of(bound.low, dtype) + " to " + high,
                bound.may_be_nan ? " or nan" : "");
}

Failure outside_bound(const Computed& computed, const Manner& manner, const Marks& wrong,
                      int64_t compared) {
  Marks unexplained = wrong;
  const Cause cause = is_first_unwritten(computed, manner, wrong)
                          ? Cause()
                          : find_cause(computed, manner, unexplained);
  const Marks& candidates = cause.sort.empty() ? unexplained : wrong;

  Failure failure{cause.sort.empty() ? Kind::WrongValues : Kind::Imprecise};
  size_t chosen = 0;
  std::optional<WrongNumber> first;
  bool is_written = true;
  computed.for_each_bound(manner, [&](size_t number, const Bound& bound) {
    if (!candidates[number]) return number < candidates.last();
    const Interval& values = bound.values;
    const std::byte* bytes = computed.bytes_of(bound);
    const Dtype dtype = values.arithmetic->dtype;
    const WrongNumber its =
        was_written(dtype, bytes) ? WrongNumber::of(values, bytes) : WrongNumber();
    if (first && !its.precedes(*first)) return true;
    chosen = number;
    first = its;
    is_written = was_written(dtype, bytes);
    const Number got = dtype == Dtype::Bool ? Number::from_integer(static_cast<int>(*bytes))
                                            : decode(dtype, bytes);
    failure.message =
        concat(name_of(computed, bound),
               !is_written      ? " was not written"
               : got.is_integer ? " holds " + describe(got)
                                : " holds " + text_of(std::isnan(got.real) ? NAN : got.real, dtype),
               ", expected ", describe(values), is_written ? distance_from(values, got) : "");
    return WrongNumber().precedes(its) && cause.sort.empty();
  });
  if (!cause.words.empty() && is_written) failure.message += "; it " + cause.words;
  failure.message += concat("; ", wrong.count(), " of ", compared, " elements differ");
  failure.site.says =
      concat(cause.sort.empty() ? first.value_or(WrongNumber()).words() : std::string(cause.sort),
             forms_of(computed.call));
  if (!is_written && cause.sort.empty()) failure.effect = "leaves elements unwritten";
  failure.scene.errors = errors_around(computed, manner, chosen, compared);
  return failure;
}

}  // namespace stridewise::suite

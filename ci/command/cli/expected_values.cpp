#include "ci/command/cli/expected_values.h"

#include <fmt/format.h>

#include <cmath>

#include "oracles/case/offset.h"
#include "oracles/judge/outside_bound.h"

namespace stridewise::suite {
namespace {

// A whole number keeps its point, so that a reader does not take -0.0 for the integer 0.
std::string real_as_json(double value) {
  if (std::isnan(value)) return R"("nan")";
  if (std::isinf(value)) return value > 0 ? R"("inf")" : R"("-inf")";
  const std::string text = fmt::format("{}", value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string converted_as_json(const Number& number, Dtype dtype) {
  std::byte bytes[16];
  if (!encode(number, dtype, bytes)) return "null";
  const Number value = decode(dtype, bytes);
  if (value.is_integer) return describe(value);
  if (category(dtype) == Category::Complex) {
    return fmt::format("[{},{}]", real_as_json(value.real), real_as_json(value.imaginary));
  }
  // Past the range of one dtype, both NaN and its largest value are right.
  encode(Number::from_real(std::nan("")), dtype, bytes);
  if (!std::isnan(value.real) && is_conversion_of(number, dtype, bytes)) return "null";
  return real_as_json(value.real);
}

// Of the numbers that compete for one place. Unlike ones have no ends unless they have an order.
std::string end_of_choices(std::span<const Number> numbers, Dtype dtype, bool is_high) {
  const auto text = [=](const Number& each) { return converted_as_json(each, dtype); };
  const auto has_no_order = [](const Number& each) {
    return std::isnan(each.real) || each.imaginary != 0;
  };
  const auto is_unlike = [&](const Number& each) { return text(each) != text(numbers.front()); };
  if (std::ranges::any_of(numbers, has_no_order) && std::ranges::any_of(numbers, is_unlike))
    return "null";
  const auto [least, most] = std::ranges::minmax(
      numbers, {}, [](const Number& each) { return std::pair(each.integer, each.real); });
  return text(is_high ? most : least);
}

// A number that may also be NaN has no ends to give.
std::string end_as_json(const Interval& bound, bool is_high) {
  if (bound.is_exact()) {
    const int64_t further = is_high && !bound.may_be_nan ? static_cast<int64_t>(bound.high) : 0;
    return bound.may_be_nan ? "null" : describe(Number::from_integer(bound.wide() + further));
  }
  const double end = is_high ? bound.high : bound.low;
  return bound.is_nan() ? real_as_json(NAN) : bound.may_be_nan ? "null" : real_as_json(end);
}

}  // namespace

std::vector<std::vector<BoundText>> bounds_of(const Case& call, const Expectation& expectation,
                                              const Contents& inputs, int64_t most) {
  int64_t missing = 0;
  std::vector<std::vector<BoundText>> results;
  std::vector<Tensor> holders;
  for (const Result& result : expectation.results) {
    holders.push_back(holder_of(call, expectation, std::ssize(results)));
    results.emplace_back(static_cast<size_t>(std::min<Wide>(product(result.sizes), most)));
    missing += std::ssize(results.back()) * part_count(holders.back().dtype);
  }
  Evaluation::run(call, expectation, inputs, kUsualManner, [&](const Bound& bound) {
    if (bound.result >= std::ssize(results)) return true;
    const Tensor& holder = holders[bound.result];
    const int64_t position = index_at_offset(holder, bound.offset).position_in(holder.sizes);
    if (position >= most) return true;
    BoundText& text = results[bound.result][position];
    const Interval& values = bound.values;
    const BoundText part{describe(values), end_as_json(values, false), end_as_json(values, true)};
    text = bound.part == 0 ? part
                           : BoundText{fmt::format("({}, {})", text.words, part.words),
                                       fmt::format("[{},{}]", text.low, part.low),
                                       fmt::format("[{},{}]", text.high, part.high)};
    return --missing > 0;
  });
  return results;
}

bool has_all_values(const Case& call) {
  return std::ranges::all_of(call.inputs(), [&](const Tensor& input) {
    return !input.values.empty() || input.numel() == 0 || (call.spec->computes && input.fill);
  });
}

std::string values_as_json(const Result& result, Dtype dtype, const Case& call,
                           const Expectation& expectation, const Contents& inputs, bool is_high) {
  const auto number_at = [&](const Element& from) {
    if (from.tensor == nullptr) return expectation.fill;
    const Bytes& storage = inputs[from.tensor - call.tensors.data()];
    const Dtype its_dtype = from.tensor->dtype;
    return decode(its_dtype, &storage[from.tensor->offset_of(from.at) * element_bytes(its_dtype)]);
  };
  const auto end_at = [&](const Index& at) -> std::string {
    std::vector<Number> numbers{number_at(result.source(at))};
    if (expectation.other_sources) {
      for (const Element& other : expectation.other_sources(at))
        numbers.push_back(number_at(other));
    }
    return end_of_choices(numbers, dtype, is_high);
  };
  const Ints sizes = result.narrow_sizes();
  std::string text = "[";
  Index at(std::ssize(sizes));
  for (Wide left = product(sizes); left > 0; --left, at.advance(sizes)) {
    text += result.source ? end_at(at) : "null";
    if (left > 1) text += ',';
  }
  return text + "]";
}

}  // namespace stridewise::suite

#include "ci/command/cli/expected_values.h"

#include <fmt/format.h>

#include <cmath>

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

}  // namespace

bool has_all_values(const Case& call) {
  return std::ranges::all_of(call.inputs(), [](const Tensor& input) {
    return !input.values.empty() || input.numel() == 0;
  });
}

std::string values_as_json(const Result& result, Dtype dtype, const Case& call,
                           const Expectation& expectation, const Contents& inputs) {
  const auto number_at = [&](const Element& from) {
    if (from.tensor == nullptr) return expectation.fill;
    const Bytes& storage = inputs[from.tensor - call.tensors.data()];
    const Dtype its_dtype = from.tensor->dtype;
    return decode(its_dtype, &storage[from.tensor->offset_of(from.at) * element_bytes(its_dtype)]);
  };
  const Ints sizes = result.narrow_sizes();
  std::string text = "[";
  Index at(std::ssize(sizes));
  for (Wide left = product(sizes); left > 0; --left, at.advance(sizes)) {
    text += result.source ? converted_as_json(number_at(result.source(at)), dtype) : "null";
    if (left > 1) text += ',';
  }
  return text + "]";
}

}  // namespace stridewise::suite

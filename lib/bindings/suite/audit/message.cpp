#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <span>
#include <string_view>

#include "bindings/suite/audit/audit.h"

namespace stridewise::adapter {
namespace {

// Takes `start` off the front of `text`, if it is there.
bool skip(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

bool quotes(std::string_view text, int64_t value) {
  return text.starts_with(std::to_string(value) + " ");
}

bool quotes(std::string_view text, std::span<const int64_t> list) {
  if (!skip(text, "[")) return false;
  for (size_t i = 0; i < list.size(); ++i) {
    if (i > 0 && skip(text, ",...]")) return true;
    if ((i > 0 && !skip(text, ",")) || !skip(text, std::to_string(list[i]))) return false;
  }
  return text.starts_with("]");
}

// To seven digits. `text` runs on to a NUL.
bool quotes(const char* text, double value) {
  const double read = std::strtod(text, nullptr);
  if (!std::isfinite(value)) return std::isnan(value) ? std::isnan(read) : read == value;
  return std::abs(read - value) <= 0.51e-6 * std::abs(value);
}

// Whether `rest`, which follows the argument's name, is true as far as it quotes the argument.
bool is_true_of(std::string_view rest, const StridewiseArgument& argument) {
  const std::span ints(argument.ints,
                       argument.kind == STRIDEWISE_ARGUMENT_INTS ? argument.count : 0);
  const bool is_list = argument.kind == STRIDEWISE_ARGUMENT_TENSORS || !ints.empty();
  if (is_list && argument.count == 0) return rest.starts_with(" ");
  size_t entry = 0;
  const bool has_entry = is_list && skip(rest, "[");
  while (has_entry && !skip(rest, std::to_string(entry) + "]")) {
    if (++entry == argument.count) return false;
  }
  if (argument.tensors != nullptr && skip(rest, " has sizes ")) {
    return quotes(rest, {argument.tensors[entry].sizes, argument.tensors[entry].rank});
  }
  if (argument.tensors != nullptr && skip(rest, " has dtype ")) {
    return skip(rest, to_string(static_cast<ScalarType>(argument.tensors[entry].dtype))) &&
           rest.starts_with(",");
  }
  if (!skip(rest, " = ")) return rest.starts_with(" ");
  if (argument.kind == STRIDEWISE_ARGUMENT_DOUBLE)
    return quotes(rest.data(), argument.real);  // NOLINT(*stringview-data-usage)
  if (argument.kind != STRIDEWISE_ARGUMENT_INTS) return quotes(rest, argument.integer);
  return has_entry ? quotes(rest, ints[entry]) : quotes(rest, ints);
}

}  // namespace

void audit_message(const StridewiseCall& call, const char* message) {
  const auto is_about = [&](const StridewiseArgument& argument) {
    std::string_view rest = message;
    return skip(rest, argument.name) && is_true_of(rest, argument);
  };
  const StridewiseArgument out{
      .kind = call.out_is_list ? STRIDEWISE_ARGUMENT_TENSORS : STRIDEWISE_ARGUMENT_TENSOR,
      .name = "out",
      .count = call.out_count,
      .tensors = call.outs};
  if (is_about(out) ||
      std::ranges::any_of(std::span(call.arguments, call.argument_count), is_about))
    return;
  require(false, (std::string("this names an argument and quotes it truly: ") + message).c_str());
}

}  // namespace stridewise::adapter

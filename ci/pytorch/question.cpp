#include "ci/pytorch/question.h"

#include <bit>

#include "oracles/case/print.h"
#include "oracles/case/text.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdef";

// Nothing that is written here needs an escape.
std::string in_quotes(std::string_view text) { return concat("\"", text, "\""); }

std::string hex_json(const Bytes& bytes) {
  std::string hex(2 * bytes.size() + 2, '"');
  char* digit = &hex[1];
  for (const std::byte byte : bytes) {
    *digit++ = kHexDigits[std::to_integer<size_t>(byte) / 16];
    *digit++ = kHexDigits[std::to_integer<size_t>(byte) % 16];
  }
  return hex;
}

template <class Entry>
std::string list_json(int64_t count, Entry entry) {
  std::string json = "[";
  for (int64_t i = 0; i < count; ++i) json += concat(i > 0 ? "," : "", entry(i));
  return json + "]";
}

std::string tensor_json(Dtype dtype, const Ints& sizes, const std::optional<Ints>& order,
                        const std::optional<Bytes>& data) {
  return concat(R"({"dtype":)", in_quotes(dtype_name(dtype)), R"(,"sizes":)", sizes, R"(,"order":)",
                order ? concat(*order) : "null", R"(,"data":)", data ? hex_json(*data) : "null",
                "}");
}

std::string argument_json(const Case& call, const Contents& contents, size_t position) {
  const Argument& argument = call.arguments[position];
  const Role role = call.schema->parameters[position].role;
  const auto input_json = [&](int64_t place) {
    const int64_t number = call.tensors_before(position) + place;
    const Tensor& input = call.tensors[number];
    return tensor_json(input.dtype, input.sizes, input.order, contents.input(number));
  };
  if (role == Role::TensorList) return list_json(argument.integer, input_json);
  if (is_tensor(role)) return input_json(0);
  switch (argument.kind) {
    case Argument::Kind::None:
      return "null";
    case Argument::Kind::Bool:
      return argument.integer != 0 ? "true" : "false";
    case Argument::Kind::Real:  // as bits, since JSON has no NaN or infinity
      return concat(R"({"float_bits":)", std::bit_cast<uint64_t>(argument.real), "}");
    case Argument::Kind::Ints:
      return concat(argument.ints);
    default:
      return role == Role::MemoryFormat ? in_quotes(kMemoryFormatNames[argument.integer])
                                        : concat(argument.integer);
  }
}

bool is_comparable(const Case& call, const Expectation& expectation) {
  const Spec& spec = *call.spec;
  // Which outs a promoted dtype can be cast to is PyTorch's rule; that an out is self's is ours.
  if (expectation.rule == "out.dtype") return spec.out_takes != same_dtype;
  return expectation.rule.empty() ||
         std::ranges::count(spec.rules, expectation.rule, &Rule::name) > 0;
}

}  // namespace

std::optional<std::string> question_json(const Case& call) {
  const Expectation expectation = expect(call);
  if (!is_comparable(call, expectation)) return std::nullopt;
  const Contents contents(call);
  const auto& parameters = call.schema->parameters;
  const auto argument = [&](int64_t position) {
    return concat("[", in_quotes(parameters[position].name), ",",
                  argument_json(call, contents, position), "]");
  };
  const auto result = [&](int64_t place) {
    const Result& each = expectation.results[place];
    const auto data =
        each.source ? std::optional(contents.result(expectation, place)) : std::nullopt;
    return tensor_json(call.outs()[place].dtype, each.narrow_sizes(), expectation.order, data);
  };
  constexpr std::string_view kVerdicts[] = {"accept", "refuse", "either"};
  const Dtype natural = result_dtype(call, expectation);
  return concat(
      R"({"case":)", in_quotes(to_text(call)), R"(,"operator":)", in_quotes(call.schema->name),
      R"(,"arguments":)", list_json(std::ssize(parameters), argument), R"(,"expect":)",
      in_quotes(kVerdicts[static_cast<int>(expectation.verdict)]), R"(,"rule":)",
      in_quotes(expectation.rule), R"(,"result_dtype":)", in_quotes(dtype_name(natural)),
      R"(,"out_dtype":)",
      in_quotes(dtype_name(call.outs().empty() ? natural : call.outs()[0].dtype)), R"(,"results":)",
      list_json(expectation.is_valid() ? std::ssize(expectation.results) : 0, result), "}");
}

Bytes from_hex(std::string_view hex) {
  const auto value = [](char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; };
  Bytes bytes(hex.size() / 2);
  for (size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = static_cast<std::byte>(16 * value(hex[2 * i]) + value(hex[2 * i + 1]));
  }
  return bytes;
}

}  // namespace stridewise::suite

#include "ci/command/report/googletest.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstring>

#include "oracles/case/print.h"
#include "oracles/case/values.h"
#include "oracles/spec/inputs.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

constexpr int64_t kMostSpelledElements = 512;
constexpr size_t kTestColumns = 100;

std::string camel_case(std::string_view words) {
  std::string name;
  bool starts_word = true;
  for (const unsigned char letter : words) {
    const bool counts = std::isalnum(letter) != 0;
    if (counts) name += static_cast<char>(starts_word ? std::toupper(letter) : letter);
    starts_word = !counts;
  }
  return name;
}

std::string string_literal(std::string_view bytes) {
  std::string text = "\"";
  for (const unsigned char byte : bytes) {
    if (byte == '"' || byte == '\\' || byte == '?') text += '\\';
    const bool is_plain = byte >= ' ' && byte <= '~';
    text += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\{:03o}", byte);
  }
  return text + '"';
}

std::string integer_literal(int64_t value) {
  return value == INT64_MIN ? "INT64_MIN" : std::to_string(value);
}

std::string real_literal(double value) {
  if (std::isfinite(value)) return fmt::format("{:#}", value);
  return fmt::format("{}{}", std::signbit(value) ? "-" : "",
                     std::isnan(value) ? "NAN" : "INFINITY");
}

std::string list_literal(const Ints& values) {
  std::vector<std::string> items;
  std::ranges::transform(values, std::back_inserter(items), integer_literal);
  return fmt::format("{{{}}}", fmt::join(items, ", "));
}

// Indents a statement, and breaks it after commas.
std::string statement(std::string_view code) {
  std::string text;
  std::string line = "  ";
  while (!code.empty()) {
    const std::string_view part = code.substr(0, std::min(code.find(", "), code.size() - 2) + 2);
    if (line.size() + part.size() > kTestColumns && line.ends_with(", ")) {
      line.back() = '\n';
      text += std::exchange(line, "      ");
    }
    line += part;
    code.remove_prefix(part.size());
  }
  return text + line + '\n';
}

// Elements are spelled as their bits, in unsigned words.
int64_t word_bytes(Dtype dtype) { return std::min<int64_t>(element_bytes(dtype), 8); }
int64_t words_per_element(Dtype dtype) { return element_bytes(dtype) / word_bytes(dtype); }
std::string word_type(Dtype dtype) { return fmt::format("uint{}_t", 8 * word_bytes(dtype)); }

void spell_words(Dtype dtype, std::span<const std::byte> bytes, std::vector<std::string>& words) {
  const auto width = static_cast<size_t>(word_bytes(dtype));
  for (size_t start = 0; start < bytes.size(); start += width) {
    uint64_t word = 0;
    std::memcpy(&word, &bytes[start], width);
    words.push_back(fmt::format("{:#0{}x}", word, 2 + 2 * width));
  }
}

// Nothing if more than one pattern of bits is right, as for a NaN.
std::optional<Bytes> only_conversion(const Number& number, Dtype dtype) {
  Bytes bytes(element_bytes(dtype));
  if (!encode(number, dtype, bytes.data())) return std::nullopt;
  const Number stored = decode(dtype, bytes.data());
  const Bytes ones(bytes.size(), std::byte{0xff});
  const bool has_rival = ones != bytes && is_conversion_of(number, dtype, ones.data());
  if (has_rival || std::isnan(stored.real) || std::isnan(stored.imaginary)) return std::nullopt;
  return bytes;
}

// The body of a test that makes the failed call again, with the same contents and alignment.
class DirectCall {
 public:
  explicit DirectCall(const Finding& finding)
      : finding_(finding),
        call_(finding.call()),
        scene_(finding.failure().scene),
        expectation_(expect(call_)) {}

  // Nothing if such a test might miss the bug, or would be too long to read.
  std::optional<std::string> body() {
    if (!can_show_bug()) return std::nullopt;
    fill_inputs(call_, scene_.pass, inputs_);
    for (int64_t number = 0; number < std::ssize(call_.tensors); ++number) add_tensor(number);
    add_operands();
    add_arguments();
    add_call();
    for (size_t out = 0; expectation_.is_valid() && out < expectation_.results.size(); ++out) {
      if (!add_checks(call_.input_count() + static_cast<int64_t>(out), expectation_.results[out])) {
        return std::nullopt;
      }
    }
    return text_;
  }

 private:
  bool can_show_bug() const {
    if (finding_.flaky || !finding_.sequence().empty() || !finding_.takes_direct_call ||
        call_.schema->is_in_place ||
        (expectation_.formula && finding_.failure().kind <= Kind::Imprecise) ||
        finding_.failure().kind > Kind::RefusedValid ||
        scene_.addresses.size() != call_.tensors.size() || scene_.pass < 0 ||
        scene_.pass >= fill_passes(call_)) {
      return false;
    }
    // A kernel that reads beside its sizes finds the judge's fences, and in a test something else.
    const auto is_empty_list = [](const Argument& each) {
      return each.kind == Argument::Kind::Ints && each.ints.empty();
    };
    if (expectation_.rule.ends_with(".range") ||
        std::ranges::any_of(call_.arguments, is_empty_list)) {
      return false;
    }
    const auto is_unspelled = [](const Argument& each) {
      return each.kind > Argument::Kind::Tensors;
    };
    if (std::ranges::any_of(call_.arguments, is_unspelled)) return false;
    Wide elements = 0;
    for (size_t i = 0; i < call_.tensors.size(); ++i) {
      const Tensor& tensor = call_.tensors[i];
      if (!metadata_fault(tensor).empty() || tensor.rank() == 0 || tensor.null || tensor.absent ||
          tensor.alias || tensor.is_view() || has_other_trues(tensor) ||
          scene_.addresses[i] % word_bytes(tensor.dtype) != 0) {
        return false;
      }
      elements += tensor.capacity() + 1;
    }
    return elements <= kMostSpelledElements && !call_.tensors.empty();
  }

  std::string name(int64_t tensor) const {
    std::string text = call_.tensor_name(tensor);
    std::ranges::replace(text, '.', '_');
    return text;
  }

  template <class... Values>
  void add(fmt::format_string<Values...> format, Values&&... values) {
    text_ += statement(fmt::format(format, std::forward<Values>(values)...));
  }

  void add_tensor(int64_t number) {
    const Tensor& tensor = call_.tensors[number];
    const bool is_input = number < call_.input_count();
    const int64_t gap = scene_.addresses[number];
    const int64_t count = wrapped(tensor.capacity()) * words_per_element(tensor.dtype);
    std::vector<std::string> words;
    if (is_input) spell_words(tensor.dtype, inputs_[number], words);
    const int64_t width = word_bytes(tensor.dtype);
    const int64_t padding = is_input ? (scene_.read_padding_bytes + width - 1) / width : 0;
    add("struct alignas(64) {{ {}{} bits[{}]; }} {}{};",
        gap == 0 ? "" : fmt::format("char gap[{}]; ", gap), word_type(tensor.dtype),
        std::max<int64_t>(count + padding, 1), name(number),
        is_input ? fmt::format(" = {{{}{{{}}}}}", gap == 0 ? "" : "{}, ", fmt::join(words, ", "))
                 : "");
    if (!is_input)
      add("std::memset(&{0}, {1:#x}, sizeof {0});", name(number), static_cast<int>(kPrefill));
    add("Ints {0}_sizes{1}, {0}_strides{2}, {0}_order{3};", name(number),
        list_literal(tensor.sizes), list_literal(strides_of(tensor.sizes, tensor.order)),
        list_literal(tensor.order));
  }

  void add_operands() {
    text_ += "  StridewiseTensor operands[] = {\n";
    for (int64_t number = 0; number < std::ssize(call_.tensors); ++number) {
      const Tensor& tensor = call_.tensors[number];
      std::string dtype = dtype_name(tensor.dtype);
      for (char& letter : dtype) letter = static_cast<char>(std::toupper(letter));
      text_ += fmt::format(
          "      {{{0}.bits, STRIDEWISE_{1}, {2}, {3}, {0}_sizes.data(), {0}_strides.data(),\n"
          "       {0}_order.data(), {3}, /*capacity=*/{4}, /*dynamic=*/{5}}},\n",
          name(number), dtype, element_bytes(tensor.dtype), tensor.rank(),
          wrapped(tensor.capacity()), tensor.dynamic);
    }
    text_ += "  };\n";
  }

  void add_arguments() {
    constexpr std::string_view kKinds[] = {"NONE", "INT", "BOOL", "DOUBLE", "INTS", "TENSOR"};
    std::string rows;
    for (size_t position = 0; position < call_.arguments.size(); ++position) {
      const Argument& argument = call_.arguments[position];
      const Parameter& parameter = call_.schema->parameters[position];
      const bool has_tensors = argument.kind == Argument::Kind::Tensors;
      const bool has_ints = argument.kind == Argument::Kind::Ints;
      if (has_ints) add("const Ints {}{};", parameter.name, list_literal(argument.ints));
      rows += fmt::format(
          "      {{STRIDEWISE_ARGUMENT_{}{}, \"{}\", {}, {}, {}, {}, {}}},\n",
          kKinds[static_cast<size_t>(argument.kind)], parameter.role == Role::TensorList ? "S" : "",
          parameter.name, integer_literal(has_tensors ? 0 : argument.integer),
          real_literal(argument.real), has_tensors ? argument.integer : std::ssize(argument.ints),
          has_ints ? fmt::format("{}.data()", parameter.name) : "nullptr",
          has_tensors ? fmt::format("operands + {}", call_.tensors_before(position)) : "nullptr");
    }
    text_ += "  const StridewiseArgument arguments[] = {\n" + rows + "  };\n";
  }

  void add_call() {
    add("StridewiseCall call = {{\"{}\", arguments, {}, operands + {}, {}, {}, 0, nullptr, {{}}}};",
        call_.schema->name, call_.arguments.size(), call_.input_count(), call_.outs().size(),
        call_.schema->out_is_list);
    add("const StridewiseTarget* target = stridewise_target();");
    if (!finding_.variant.empty()) {
      // Which variants there are, and so their numbers, may depend on the machine.
      text_ += fmt::format(
          "  while (std::strcmp(target->variants[call.variant].name, {}) != 0) {{\n"
          "    ASSERT_NE(target->variants[++call.variant].name, nullptr) << \"no such variant\";\n"
          "  }}\n",
          string_literal(finding_.variant));
    }
    text_ +=
        expectation_.is_valid()
            ? "\n  ASSERT_EQ(target->call(&call), STRIDEWISE_ACCEPTED) << call.message;\n"
            : fmt::format(
                  "\n  EXPECT_EQ(target->call(&call), STRIDEWISE_REFUSED) << \"it breaks {}\";\n",
                  expectation_.rule);
  }

  bool add_checks(int64_t number, const Result& result) {
    const Tensor& out = call_.tensors[number];
    const Ints sizes = result.narrow_sizes();
    const Ints strides = strides_of(sizes, out.order);
    const int64_t count = wrapped(product(sizes));
    add("ASSERT_EQ({}_sizes, (Ints{}));", name(number), list_literal(sizes));
    for (size_t dim = 0; finding_.failure().kind == Kind::WrongShape && dim < sizes.size(); ++dim) {
      if (count > 0 && sizes[dim] > 1)
        add("EXPECT_EQ({}_strides[{}], {});", name(number), dim, strides[dim]);
    }
    if (!result.source || count == 0) return true;

    std::vector<std::string> words;
    for (int64_t offset = 0; offset < count; ++offset) {
      const Element from = result.source(Index::at_offset(offset, sizes, out.order));
      if (!spell_element(from, out.dtype, words)) return false;
    }
    add("const std::vector<{}> {}_expected{{{}}};", word_type(out.dtype), name(number),
        fmt::join(words, ", "));
    add("EXPECT_EQ(std::vector<{0}>({1}.bits, {1}.bits + {2}), {1}_expected);",
        word_type(out.dtype), name(number), words.size());
    return true;
  }

  bool spell_element(const Element& from, Dtype dtype, std::vector<std::string>& words) const {
    Number value = expectation_.fill;
    if (from.tensor != nullptr) {
      const int64_t input = from.tensor - call_.tensors.data();
      const int64_t offset = from.at.offset_in(from.tensor->sizes, from.tensor->order);
      if (from.tensor->dtype == dtype) {
        for (int64_t word = 0; word < words_per_element(dtype); ++word) {
          words.push_back(
              fmt::format("{}.bits[{}]", name(input), offset * words_per_element(dtype) + word));
        }
        return true;
      }
      value =
          decode(from.tensor->dtype, &inputs_[input][offset * element_bytes(from.tensor->dtype)]);
    }
    const std::optional<Bytes> converted = only_conversion(value, dtype);
    if (converted) spell_words(dtype, *converted, words);
    return converted.has_value();
  }

  const Finding& finding_;
  const Case& call_;
  const Scene& scene_;
  Expectation expectation_;
  Contents inputs_;
  std::string text_;
};

}  // namespace

std::string googletest_for(const Finding& finding, std::string_view replay_command) {
  const std::string title = camel_case(finding.id.substr(finding.id.find(':') + 1));
  const std::string opening =
      fmt::format("// {}\nTEST({}, {}) {{\n", to_text(finding.call()),
                  camel_case(finding.call().spec->schema.name), title.empty() ? "Finding" : title);
  if (const std::optional<std::string> body = DirectCall(finding).body()) {
    return "// Link this with the target, or with its adapter and kernels.\n"
           "#include <gtest/gtest.h>\n#include <stridewise/target.h>\n\n"
           "#include <cmath>\n#include <cstring>\n#include <vector>\n\n" +
           opening +
           "  using Ints = std::vector<int64_t>;\n"
           "  // The bits are in storage order, and aligned as when the call failed.\n" +
           *body + "}\n";
  }
  return fmt::format(
      "// This runs the suite, for its guard pages and its watchdog. Relative paths start where "
      "the\n"
      "// gate ran.{}\n"
      "#include <gtest/gtest.h>\n\n#include <cstdlib>\n\n"
      "{}  const char* replay =\n      {};\n  EXPECT_EQ(std::system(replay), 0);\n}}\n",
      finding.flaky ? " The finding is flaky, so one call alone may pass." : "", opening,
      string_literal(replay_command));
}

}  // namespace stridewise::suite

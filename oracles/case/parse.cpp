#include "oracles/case/parse.h"

#include "oracles/case/absent.h"
#include "oracles/case/parse_argument.h"
#include "oracles/case/parse_tensor.h"
#include "oracles/case/print.h"
#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

class Parser {
 public:
  Parser(std::string_view line, const Operators& operators)
      : scanner_(line), operators_(operators) {}

  std::optional<Case> parse() {
    if (scanner_.at_end()) return std::nullopt;
    read_operator();
    while (!scanner_.at_end()) read_argument();
    for (const Parameter& parameter : call_.schema->parameters) {
      if (!parameter.fallback && !contains(given_, parameter.name)) {
        scanner_.expected(concat("the argument '", parameter.name, "='"));
      }
    }
    for (const PendingAlias& pending : aliases_) resolve(pending);
    return std::move(call_);
  }

 private:
  struct PendingAlias {
    size_t argument;  // its position; past the last for an out
    int64_t place;    // among that argument's tensors
    ScannedTensor::Place at;
  };

  void read_operator() {
    const size_t start = scanner_.position();
    std::string name(scanner_.need_word("an operator's name"));
    while (scanner_.take("::")) name += concat("::", scanner_.word());
    try {
      call_ = operators_.call_named(name);
    } catch (const InputError& error) {
      Scanner::fail_at(start, error.what());
    }
  }

  void read_argument() {
    const size_t start = scanner_.position();
    const std::string_view name = scanner_.need_word("an argument's name");
    const Schema& schema = *call_.schema;
    const auto parameter = std::ranges::find(schema.parameters, name, &Parameter::name);
    const size_t position = parameter - schema.parameters.begin();
    if (name == "out" && schema.is_in_place) {
      Scanner::fail_at(start, concat(schema.name, " works in place, and takes no out"));
    }
    if (parameter == schema.parameters.end() && name != "out") {
      std::vector<std::string_view> known;
      if (!schema.is_in_place) known.emplace_back("out");
      for (const Parameter& other : schema.parameters) known.push_back(other.name);
      Scanner::fail_at(start, concat("unknown argument '", name, "' (", signature_text(schema), ")",
                                     did_you_mean(name, known)));
    }
    if (contains(given_, name)) Scanner::fail_at(start, concat("'", name, "' is given twice"));
    given_.push_back(name);
    scanner_.need("=", "after an argument's name");

    if (name == "out") {
      call_.set_outs(read_tensors(position, TensorUse::Out, schema.has_several_outs(), false));
      if (!schema.out_is_list && std::ssize(call_.outs()) != schema.out_count)
        Scanner::fail_at(start, concat(schema.name, " takes ", schema.out_count, " outs"));
    } else if (!is_tensor(parameter->role)) {
      call_.set(name, scan_argument(scanner_, *parameter));
    } else if (!parameter->is_optional || !scanner_.take_word("none")) {
      call_.set_tensors(
          name,
          read_tensors(position, parameter->holds_indices ? TensorUse::Index : TensorUse::Data,
                       parameter->role == Role::TensorList, parameter->may_list_none));
    }
  }

  Pooled<Tensor> read_tensors(size_t argument, TensorUse use, bool is_list, bool may_list_none) {
    Pooled<Tensor> list;
    const auto read_one = [&] {
      if (may_list_none && scanner_.take_word("none")) return list.push_back(absent_tensor());
      ScannedTensor read = scan_tensor(scanner_, use);
      if (read.at) aliases_.push_back({argument, std::ssize(list), *read.at});
      list.push_back(std::move(read.tensor));
    };
    if (is_list) {
      scanner_.need("(", "to open a list of tensors");
      scanner_.list(")", read_one);
    } else {
      read_one();
    }
    return list;
  }

  void resolve(const PendingAlias& pending) {
    const int64_t number = call_.tensors_before(pending.argument) + pending.place;
    int64_t base = 0;
    while (base < number && call_.tensor_name(base) != pending.at.base) ++base;
    if (base == number || call_.tensors[base].null) {
      Scanner::fail_at(
          pending.at.column,
          concat("expected an earlier tensor that is not null, found '", pending.at.base, "'"));
    }
    call_.tensors[number].alias = Alias{base, pending.at.offset_bytes};
    if (number < call_.input_count() && !may_share_storage(call_, number)) {
      Scanner::fail_at(pending.at.column,
                       "inputs that share a storage must be data of one dtype, a whole number of "
                       "elements apart");
    }
  }

  Scanner scanner_;
  const Operators& operators_;
  Case call_;
  Pooled<std::string_view> given_;
  std::vector<PendingAlias> aliases_;
};

}  // namespace

std::optional<Case> parse_line(std::string_view line, const Operators& operators) {
  if (line.size() > kMaxLineBytes) {
    Scanner::fail_at(kMaxLineBytes, "a line may have at most 64 KiB");
  }
  return Parser(line, operators).parse();
}

Case parse_printed(std::string_view text, const Operators& operators) {
  return Parser(text, operators).parse().value();
}

Case parse_case(std::string_view line, const Operators& operators) {
  std::optional<Case> call = parse_line(line, operators);
  if (!call) Scanner::fail_at(0, "expected a case, found none");
  return std::move(*call);
}

}  // namespace stridewise::suite

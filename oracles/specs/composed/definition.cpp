#include "oracles/specs/composed/definition.h"

#include "oracles/case/parse_argument.h"
#include "oracles/case/text.h"
#include "oracles/specs/arithmetic/dtypes.h"
#include "oracles/specs/composed/read_expression.h"
#include "oracles/specs/composed/sizes.h"

namespace stridewise::suite::specs::composed {
namespace {

constexpr size_t kMostSlots = 1000;
constexpr int64_t kMostResults = 8;

// `rest` is a schema with no namespace. Its parameters mean what their declarations say, whatever
// their names.
Schema schema_in(std::string_view rest, size_t start) {
  constexpr std::string_view kSpace = "aten::";
  try {
    Schema schema(concat(kSpace, rest).c_str());
    for (Parameter& parameter : schema.parameters) {
      if (parameter.role == Role::IndexTensor) parameter.role = Role::Tensor;
      if (parameter.role == Role::Dim) parameter.role = Role::Int;
      parameter.holds_indices = parameter.is_mask = false;
    }
    return schema;
  } catch (const SyntaxError& error) {
    Scanner::fail_at(start + error.column - 1 - kSpace.size(), error.what());
  }
}

Definition begun_with(std::string_view line, size_t start) {
  Definition definition{schema_in(line.substr(start), start)};
  const Schema& schema = definition.schema;
  const auto need = [=](bool holds, const std::string& otherwise) {
    if (!holds) Scanner::fail_at(start, otherwise);
  };
  need(!schema.out_is_list && schema.out_count >= 1 && schema.out_count <= kMostResults,
       "an operator returns one to eight tensors");
  need(!schema.is_in_place || schema.out_count == 1, "an operator in place has one result");
  need(!schema.parameters.empty() && schema.parameters[0].role == Role::Tensor,
       "the first parameter must be a tensor");
  for (const Parameter& parameter : schema.parameters) {
    const std::string& name = parameter.name;
    need(contains(std::array{Role::Tensor, Role::Int, Role::Real, Role::Bool}, parameter.role) &&
             !parameter.is_optional,
         concat("'", name, "' must be a Tensor, an int, a float or a bool, and not optional"));
    need(!parameter.is_updated, "only the first parameter may be written");
    need(!is_reserved(name) && name != "out" &&
             std::ranges::count(definition.slots, name, &Slot::name) == 0,
         concat("the name '", name, "' is taken"));
    definition.slots.push_back({.name = name});
    if (parameter.role == Role::Bool)
      definition.slots.back().choices = {Argument::of_bool(false), Argument::of_bool(true)};
  }
  return definition;
}

// Reads the lines of one operator, after its first.
class BodyReader {
 public:
  BodyReader(Scanner& scanner, Definition& definition, const Registry& registry, int64_t line)
      : scanner_(scanner), definition_(definition), registry_(registry), line_(line) {}

  // Returns whether the line was the last.
  bool read() {
    const bool is_last = scanner_.take_word("return");
    is_last ? read_results() : read_about_name();
    if (!scanner_.at_end()) scanner_.expected("the end of the line");
    return is_last;
  }

 private:
  std::optional<size_t> find(std::string_view name) const {
    const auto found = std::ranges::find(definition_.slots, name, &Slot::name);
    if (found == definition_.slots.end()) return std::nullopt;
    return found - definition_.slots.begin();
  }

  std::optional<Role> role_of(size_t slot) const {
    const std::vector<Parameter>& parameters = definition_.schema.parameters;
    return slot < parameters.size() ? std::optional(parameters[slot].role) : std::nullopt;
  }

  size_t add(Slot slot, size_t start) {
    if (find(slot.name) || is_reserved(slot.name))
      Scanner::fail_at(start, concat("the name '", slot.name, "' is taken"));
    if (definition_.slots.size() == kMostSlots)
      Scanner::fail_at(start, concat("an operator may have at most ", kMostSlots, " names"));
    definition_.slots.push_back(std::move(slot));
    return definition_.slots.size() - 1;
  }

  void read_results() {
    Expression list{.kind = Expression::List};
    do {
      list.operands.push_back(read_expression(scanner_, definition_, registry_));
    } while (scanner_.take(","));
    if (scanner_.at_end() && std::ssize(list.operands) != definition_.schema.out_count) {
      Scanner::fail_at(0, concat("expected as many results as the schema has, which is ",
                                 definition_.schema.out_count));
    }
    definition_.slots.push_back({.step = std::move(list), .line = line_});
  }

  void read_about_name() {
    const size_t start = scanner_.position();
    const std::string name(scanner_.need_word("a name or 'return'"));
    if (scanner_.take("=")) {
      add({.name = name, .step = read_expression(scanner_, definition_, registry_), .line = line_},
          start);
      return;
    }
    if (!scanner_.take(":")) scanner_.expected("':' and a shape or values, or '=' and a step");
    const std::optional<size_t> slot = find(name);
    if (!slot || definition_.slots[*slot].step)
      Scanner::fail_at(start, concat("'", name, "' is no parameter, nor a size of a shape above"));
    if (definition_.slots[*slot].line != 0)
      Scanner::fail_at(start, concat("'", name, "' is declared twice"));
    definition_.slots[*slot].line = line_;
    role_of(*slot) == Role::Tensor ? read_form(*slot) : read_values(*slot);
  }

  void read_form(size_t slot) {
    const size_t start = scanner_.position();
    TensorForm form{.range_rule = definition_.slots[slot].name + ".range"};
    if (!scanner_.take("[")) {
      form.dtype = scan_dtype(scanner_);
      scanner_.need("[", "to open a shape");
    }
    scanner_.list("]", [&] {
      if (form.sizes.empty() && !form.has_leading && scanner_.take("...")) {
        form.has_leading = true;
      } else {
        form.sizes.push_back(read_size());
      }
    });
    const Dtype dtype = form.dtype.value_or(Dtype::Float32);
    if (slot == 0 && form.dtype)
      Scanner::fail_at(start, "the first tensor sets the dtype of the data, and cannot name one");
    if (std::ssize(form.sizes) > kMaxRank / 2)
      Scanner::fail_at(start, concat("a shape may have at most ", kMaxRank / 2, " sizes"));
    if (dtype == Dtype::Int64 || dtype == Dtype::Int32) {
      if (!scanner_.take_word("below")) scanner_.expected("'below' and a size for the integers");
      form.below = read_size();
    } else if (!is_float(dtype) && !is_bool(dtype)) {
      Scanner::fail_at(start, "expected bool, int32, int64 or a float dtype of 16 bits or more");
    }
    Parameter& parameter = definition_.schema.parameters[slot];
    parameter.holds_indices = form.below.has_value();
    parameter.is_mask = is_bool(dtype);
    definition_.slots[slot].form = std::move(form);
  }

  Size read_size() {
    Size size;
    do {
      Size::Term& term = size.terms.emplace_back();
      do {
        read_factor(term);
      } while (scanner_.take("*"));
    } while (scanner_.take("+"));
    return size;
  }

  void read_factor(Size::Term& term) {
    const size_t start = scanner_.position();
    if (scanner_.is_at_integer()) {
      term.factor *= scanner_.integer_up_to(INT32_MAX / std::max<int64_t>(term.factor, 1));
      return;
    }
    const std::string name(scanner_.need_word("a size"));
    if (name == "...") Scanner::fail_at(start, "'...' may stand only at the start of a shape");
    const std::optional<size_t> known = find(name);
    if (known && !definition_.slots[*known].is_size && role_of(*known) != Role::Int)
      Scanner::fail_at(start, concat("'", name, "' is neither a size nor an int"));
    term.slots.push_back(known ? *known : add({.name = name, .least = 1}, start));
    definition_.slots[term.slots.back()].is_size = true;
  }

  void read_values(size_t number) {
    Slot& slot = definition_.slots[number];
    const Parameter parameter{.role = role_of(number).value_or(Role::Int)};
    slot.choices = {scan_argument(scanner_, parameter)};
    const bool has_end = parameter.role == Role::Int && scanner_.take_word("to");
    if (has_end || (parameter.role == Role::Int && scanner_.take_word("or"))) {
      slot.least = std::exchange(slot.choices, {}).front().integer;
      const size_t start = scanner_.position();
      if (has_end) slot.most = scanner_.integer();
      if (!has_end && !scanner_.take_word("more")) scanner_.expected("'more'");
      if (slot.least > slot.most || slot.least < INT32_MIN || slot.most > INT32_MAX)
        Scanner::fail_at(start, "expected a range that rises, within int32");
    }
    while (!slot.choices.empty() && scanner_.take(","))
      slot.choices.push_back(scan_argument(scanner_, parameter));
  }

  Scanner& scanner_;
  Definition& definition_;
  const Registry& registry_;
  int64_t line_;
};

void check_is_complete(const Definition& definition) {
  const auto fail = [&](const Slot& slot, std::string_view lacking) {
    throw InputError(concat(definition.place, ": '", slot.name, "' ", lacking));
  };
  for (size_t i = 0; i < definition.parameters().size(); ++i) {
    const Slot& slot = definition.slots[i];
    if (definition.schema.parameters[i].role == Role::Tensor && !slot.form)
      fail(slot, concat("needs a shape, as in `", slot.name, ": [..., n]`"));
    if (slot.line == 0 && !slot.is_size && slot.choices.empty())
      fail(slot, concat("needs values, as in `", slot.name, ": 1, 2`"));
  }
  for (const Slot& slot : definition.slots) {
    if (slot.is_size &&
        (slot.least < 0 ||
         std::ranges::any_of(
             slot.choices,
             [](auto& each) { return each.integer < 0 || each.integer > INT32_MAX; })))
      fail(slot, "is a size, so its values must be 0 or more and fit int32");
  }
  if (const Slot* open = first_unsettled_size(definition))
    fail(*open, "does not follow from the sizes of the tensors; make it an int parameter");
}

}  // namespace

std::vector<Definition> read_definitions(std::string_view text, std::string_view name,
                                         const Registry& registry) {
  if (text.find('\0') != text.npos)
    throw InputError(concat(name, ": expected UTF-8 text, found a NUL byte; is the file UTF-16?"));
  std::vector<Definition> definitions;
  bool is_open = false;
  for (int64_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
    try {
      Scanner scanner(line);
      if (scanner.at_end()) continue;
      if (scanner.take_word("operator")) {
        if (is_open) break;
        definitions.push_back(begun_with(line, scanner.position()));
        definitions.back().place = concat(name, ":", number);
        is_open = true;
      } else if (is_open) {
        is_open = !BodyReader(scanner, definitions.back(), registry, number).read();
      } else {
        scanner.expected("'operator' and a schema");
      }
      definitions.back().text += concat(line, "\n");
    } catch (const SyntaxError& error) {
      throw InputError(concat(name, ":", number, ":", error.column, ": ", error.what()));
    }
  }
  if (is_open) throw InputError(concat(definitions.back().place, ": the operator has no 'return'"));
  if (definitions.empty()) throw InputError(concat(name, ": it defines no operator"));
  std::ranges::for_each(definitions, check_is_complete);
  return definitions;
}

}  // namespace stridewise::suite::specs::composed

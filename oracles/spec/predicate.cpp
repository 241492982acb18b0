#include "oracles/spec/predicate.h"

#include "oracles/case/parse_argument.h"
#include "oracles/case/text.h"
#include "oracles/spec/facts.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

constexpr std::string_view kProperties[] = {"dtype", "layout", "rank",    "size",   "numel",
                                            "null",  "length", "dynamic", "stride", "dense"};
constexpr std::string_view kLayouts[] = {"contiguous", "channels_last", "other"};

// Holds an int64 or a double exactly.
using Quantity = long double;
using Quantities = std::vector<Quantity>;

// The longer symbols come first, so that "<=" is not read as "<".
constexpr std::pair<std::string_view, bool (*)(Quantity, Quantity)> kComparisons[] = {
    {"==", [](Quantity a, Quantity b) { return a == b; }},
    {"!=", [](Quantity a, Quantity b) { return a != b; }},
    {"<=", [](Quantity a, Quantity b) { return a <= b; }},
    {">=", [](Quantity a, Quantity b) { return a >= b; }},
    {"<", [](Quantity a, Quantity b) { return a < b; }},
    {">", [](Quantity a, Quantity b) { return a > b; }},
};

// "self.rank" has both parts, "rank" only a property, and "pad" only an operand.
struct Subject {
  std::string operand;
  std::string property;

  // Picks one entry of each list, as in "self.size[-1]" or "self.size[dim]".
  std::optional<int64_t> place;
  std::string place_argument;
};

// A feature's name is written with '_' for '-'.
std::string word_for(const Feature& feature) {
  std::string word = feature.name;
  std::ranges::replace(word, '-', '_');
  return word;
}

bool is_dense(const Tensor& tensor) {
  if (tensor.strides.empty() || tensor.numel() == 0) return true;
  const Ints packed = strides_of(tensor.sizes, tensor.order);
  return std::ranges::all_of(ascending(tensor.rank()), [&](int64_t dim) {
    return tensor.sizes[dim] == 1 || tensor.strides[dim] == packed[dim];
  });
}

void add_property(Ints& values, const Tensor& tensor, std::string_view property) {
  if (property == "dtype") values.push_back(static_cast<int64_t>(tensor.dtype));
  if (property == "rank") values.push_back(tensor.rank());
  if (property == "numel") values.push_back(wrapped(std::min<Wide>(tensor.numel(), INT64_MAX)));
  if (property == "null") values.push_back(tensor.null);
  if (property == "dynamic") values.push_back(tensor.dynamic);
  if (property == "size") values.insert(values.end(), tensor.sizes.begin(), tensor.sizes.end());
  if (property == "dense") values.push_back(is_dense(tensor));
  if (property == "stride") std::ranges::copy(strides_of(tensor), std::back_inserter(values));
  if (property.empty()) values.insert(values.end(), tensor.values.begin(), tensor.values.end());
  if (property == "layout") {
    values.push_back(!is_dense(tensor)                ? 2
                     : is_contiguous(tensor.order)    ? 0
                     : is_channels_last(tensor.order) ? 1
                                                      : 2);
  }
}

Ints tensor_values(std::span<const Tensor> tensors, std::string_view property) {
  if (property == "length") return {std::ssize(tensors)};
  Ints values;
  for (const Tensor& tensor : tensors) add_property(values, tensor, property);
  return values;
}

Ints integers_of(const Case& call, const Subject& subject) {
  if (subject.operand.empty()) {
    Ints values;
    for (int64_t number = 0; number < std::ssize(call.tensors); ++number) {
      if (subject.property == "dtype" && !is_data(call, number)) continue;
      add_property(values, call.tensors[number], subject.property);
    }
    return values;
  }
  if (subject.operand == "out") return tensor_values(call.outs(), subject.property);
  const auto& parameters = call.schema->parameters;
  const auto parameter = std::ranges::find(parameters, subject.operand, &Parameter::name);
  if (parameter == parameters.end() && subject.property.empty() &&
      contains(kProperties, subject.operand)) {
    return integers_of(call,
                       {"", subject.operand});  // "size" is an argument of only some operators
  }
  if (parameter == parameters.end() || call.is_none(subject.operand)) return {};
  if (is_tensor(parameter->role)) {
    return tensor_values(call.tensor_list(subject.operand), subject.property);
  }
  const Argument& argument = call.argument(subject.operand);
  if (subject.property == "length") return {std::ssize(argument.ints)};
  if (subject.property == "layout") {
    return tensor_values(std::array{Tensor{.order = argument.ints}}, "layout");
  }
  return is_int_list(parameter->role) ? argument.ints : Ints{argument.integer};
}

// The entries at the places that a subject names, of which -1 is the last.
Ints picked(const Case& call, const Subject& subject, const Ints& entries) {
  Ints chosen;
  for (const int64_t place :
       subject.place ? Ints{*subject.place} : integers_of(call, {subject.place_argument})) {
    if (const auto position = wrap(place, std::ssize(entries)))
      chosen.push_back(entries[*position]);
  }
  return chosen;
}

Quantities values_of(const Case& call, const Subject& subject) {
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Argument& argument = call.arguments[i];
    if (argument.kind == Argument::Kind::Real && call.schema->parameters[i].name == subject.operand)
      return {argument.real};
  }
  Ints integers;
  const auto& parameters = call.schema->parameters;
  const auto parameter = std::ranges::find(parameters, subject.operand, &Parameter::name);
  const bool is_argument = parameter != parameters.end();
  if (!subject.place && subject.place_argument.empty()) {
    integers = integers_of(call, subject);
  } else if (subject.property.empty() || (is_argument && !is_tensor(parameter->role))) {
    integers = picked(call, subject, integers_of(call, subject));
  } else {
    const std::span<const Tensor> tensors = is_argument ? call.tensor_list(subject.operand)
                                            : subject.operand == "out" ? call.outs()
                                            : subject.operand.empty()  ? std::span(call.tensors)
                                                                       : std::span<const Tensor>();
    for (const Tensor& tensor : tensors) {
      std::ranges::copy(picked(call, subject, tensor_values({&tensor, 1}, subject.property)),
                        std::back_inserter(integers));
    }
  }
  return {integers.begin(), integers.end()};
}

bool role_has(Role role, std::string_view property) {
  // "dtype" is the property, and an argument of that name shows in that of the out.
  if (role == Role::Dtype || role == Role::String) return false;
  if (property.empty()) return role == Role::IndexTensor || !is_tensor(role);
  return is_tensor(role) || (property == "length" && is_int_list(role)) ||
         (property == "layout" && role == Role::Order);
}

class PredicateParser {
 public:
  PredicateParser(std::string_view text, const std::vector<const Spec*>& specs)
      : scanner_(text), specs_(specs) {}

  Predicate parse() {
    std::vector<std::vector<Predicate>> alternatives;
    do {
      alternatives.emplace_back();
      do {
        alternatives.back().push_back(read_term());
      } while (scanner_.take_word("and"));
    } while (scanner_.take_word("or"));
    if (!scanner_.at_end()) scanner_.expected("'and', 'or' or the end");
    return [alternatives](const Case& call) {
      return std::ranges::any_of(alternatives, [&](const auto& terms) {
        return std::ranges::all_of(terms, [&](const Predicate& term) { return term(call); });
      });
    };
  }

 private:
  Predicate read_term() {
    if (!scanner_.take_word("not")) return read_condition();
    return [condition = read_condition()](const Case& call) { return !condition(call); };
  }

  using Side = std::function<Quantities(const Case&)>;

  Predicate read_condition() {
    if (scanner_.take_word("always")) return [](const Case&) { return true; };
    if (std::optional<Predicate> feature = take_feature()) return *feature;
    if (std::optional<Predicate> condition = take_string_condition()) return *condition;
    const Subject subject = read_subject();
    Side right;
    auto compare = kComparisons[0].second;
    if (scanner_.take_word("in")) {
      Quantities wanted;
      scanner_.need("[");
      scanner_.list("]", [&] { wanted.push_back(read_value(subject)); });
      right = [wanted](const Case&) { return wanted; };
    } else {
      const auto* found = std::ranges::find_if(
          kComparisons, [&](const auto& comparison) { return scanner_.take(comparison.first); });
      if (found == std::end(kComparisons)) scanner_.expected("a comparison or 'in'");
      compare = found->second;
      right = read_right_side(subject);
    }
    return [=](const Case& call) {
      const Quantities others = right(call);
      return std::ranges::any_of(values_of(call, subject), [&](Quantity value) {
        return std::ranges::any_of(others, [&](Quantity other) { return compare(value, other); });
      });
    };
  }

  // A value, or another subject, which a '-' negates.
  Side read_right_side(const Subject& left) {
    Scanner ahead = scanner_;
    const Quantity sign = ahead.take("-") ? -1 : 1;
    Scanner after_sign = ahead;
    const std::string_view word = ahead.word();
    const bool is_meant_as_subject = word.find('.') != word.npos && std::isalpha(word.front()) != 0;
    if (!is_meant_as_subject && !find_subject(word)) {
      return [value = read_value(left)](const Case&) { return Quantities{value}; };
    }
    scanner_ = after_sign;
    return [sign, subject = read_subject()](const Case& call) {
      Quantities values = values_of(call, subject);
      for (Quantity& value : values) value *= sign;
      return values;
    };
  }

  std::optional<Predicate> take_feature() {
    Scanner ahead = scanner_;
    std::string word(ahead.word());
    if (find_subject(word)) return std::nullopt;
    std::ranges::transform(word, word.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    std::map<const Spec*, const Feature*> rows;
    for (const Spec* spec : specs_) {
      const auto row = std::ranges::find(spec->features, word, word_for);
      if (row != spec->features.end() && row->holds) rows[spec] = &*row;
    }
    if (rows.empty()) return std::nullopt;
    scanner_ = ahead;
    return [rows](const Case& call) {
      const auto row = rows.find(call.spec);
      return row != rows.end() && row->second->holds(call, expect(call));
    };
  }

  // Such as rounding_mode == "floor".
  std::optional<Predicate> take_string_condition() {
    Scanner ahead = scanner_;
    const std::string name(ahead.word());
    const auto has_it = [name](const Spec* spec) {
      return std::ranges::any_of(spec->schema.parameters, [&](const Parameter& parameter) {
        return parameter.name == name && parameter.role == Role::String;
      });
    };
    if (std::ranges::none_of(specs_, has_it)) return std::nullopt;
    scanner_ = ahead;
    scanner_.need("==");
    return [=, text = std::string(scanner_.quoted())](const Case& call) {
      return has_it(call.spec) && call.argument(name).text == text;
    };
  }

  std::optional<Subject> find_subject(std::string_view word) const {
    const size_t dot = word.find('.');
    Subject subject{std::string(word.substr(0, dot)),
                    std::string(dot == word.npos ? "" : word.substr(dot + 1))};
    if (dot == word.npos || contains(kProperties, subject.property)) {
      if (subject.operand == "out" && dot != word.npos) return subject;
      for (const Spec* spec : specs_) {
        for (const Parameter& parameter : spec->schema.parameters) {
          if (parameter.name == subject.operand && role_has(parameter.role, subject.property))
            return subject;
        }
      }
    }
    if (contains(kProperties, word) && word != "length") return Subject{"", std::string(word)};
    return std::nullopt;
  }

  Subject read_subject() {
    const size_t start = scanner_.position();
    const std::string_view word = scanner_.need_word("an argument, a property or a feature");
    std::optional<Subject> subject = find_subject(word);
    if (!subject) {
      std::vector<std::string> known(std::begin(kProperties), std::end(kProperties));
      for (const Spec* spec : specs_) {
        for (const Parameter& parameter : spec->schema.parameters) {
          if (role_has(parameter.role, "")) known.push_back(parameter.name);
        }
        for (const Feature& feature : spec->features) {
          if (feature.holds) known.push_back(word_for(feature));
        }
      }
      Scanner::fail_at(start, concat("'", word, "' is nothing to compare in these operators",
                                     did_you_mean(word.substr(word.find('.') + 1),
                                                  {known.begin(), known.end()})));
    }
    if (!scanner_.take("[")) return *subject;
    if (scanner_.is_at_integer()) {
      subject->place = scanner_.integer();
    } else {
      const size_t inner = scanner_.position();
      const Subject named = read_subject();
      if (!named.property.empty())
        Scanner::fail_at(inner, "expected an integer or an argument's name");
      subject->place_argument = named.operand;
    }
    scanner_.need("]");
    return *subject;
  }

  Quantity read_value(const Subject& subject) {
    if (subject.property == "dtype") return static_cast<int64_t>(scan_dtype(scanner_));
    if (subject.property == "layout")
      return read_name(kLayouts, "contiguous, channels_last or other");
    if (subject.operand == "memory_format") return read_name(kMemoryFormatNames, "a memory format");
    if (scanner_.take_word("true")) return 1;
    if (scanner_.take_word("false")) return 0;
    if (scanner_.peek_number().find_first_not_of("+-0123456789") == std::string_view::npos)
      return scanner_.integer();
    return scanner_.real();
  }

  int64_t read_name(std::span<const std::string_view> names, const std::string& what) {
    for (int64_t code = 0; code < std::ssize(names); ++code) {
      if (scanner_.take_word(names[code])) return code;
    }
    scanner_.expected(what);
  }

  Scanner scanner_;
  const std::vector<const Spec*>& specs_;
};

}  // namespace

Predicate parse_predicate(std::string_view text, const std::vector<const Spec*>& specs) {
  return PredicateParser(text, specs).parse();
}

Restriction Restriction::parse(std::string_view operators, std::string_view when,
                               const Registry& registry) {
  Restriction restriction;
  try {
    restriction.specs = registry.all_named(operators);
    restriction.when = parse_predicate(when, restriction.specs);
  } catch (const InputError& error) {
    throw InputError(concat("in the restriction \"", printable(when), "\": ", error.what()));
  }
  return restriction;
}

}  // namespace stridewise::suite

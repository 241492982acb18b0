#include "oracles/spec/registry.h"

#include "oracles/case/text.h"
#include "oracles/spec/features.h"

namespace stridewise::suite {

void Registry::add(Spec spec) {
  if (const Spec* other = find(spec.schema.name); other && other->schema.name == spec.schema.name) {
    throw InputError(concat("there is an operator '", spec.schema.name, "' already"));
  }
  Spec& added = specs_.emplace_back(std::move(spec));
  added.number = specs_.size() - 1;
  added.schema.reads_every_element = added.computes;
  for (Parameter& parameter : added.schema.parameters)
    parameter.is_side = contains(added.side_inputs, parameter.name);
  added.all_rules = list_rules(added);
  added.features = list_features(added);
  for (const std::string& spelling : added.schema.spellings()) {
    // "aten::add.out" is add.Tensor's only if there is no plain add.
    if (spelling == added.schema.name || added.schema.overload.empty())
      by_spelling_.erase(spelling);
    by_spelling_.emplace(spelling, &added);
  }
}

const Spec* Registry::find(std::string_view name) const {
  const auto found = by_spelling_.find(name);
  return found == by_spelling_.end() ? nullptr : found->second;
}

std::vector<const Spec*> Registry::all_named(std::string_view names) const {
  std::vector<const Spec*> found;
  Scanner scanner(names);
  do {
    if (scanner.take("*")) {
      for (const Spec& spec : specs_) found.push_back(&spec);
    } else {
      std::string name(scanner.need_word("an operator's name or '*'"));
      while (scanner.take("::")) name += concat("::", scanner.word());
      found.push_back(&named(name));
    }
  } while (!scanner.at_end());
  return found;
}

const Spec& Registry::named(std::string_view name) const {
  if (const Spec* spec = find(name)) return *spec;
  std::vector<std::string_view> known;
  known.reserve(specs_.size());
  for (const Spec& spec : specs_) known.push_back(spec.schema.name);
  const std::string_view shown = name.substr(0, 80);
  throw InputError(concat("unknown operator '", printable(shown), "'", did_you_mean(shown, known),
                          " (to define an operator of your own, see docs/own-operators.md)"));
}

}  // namespace stridewise::suite

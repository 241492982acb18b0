#include "oracles/specs/table.h"

#include "oracles/case/scanner.h"
#include "oracles/case/text.h"

namespace stridewise::suite {

#define STRIDEWISE_SPEC(stem) \
  namespace specs::stem {     \
  Spec spec();                \
  }
#include "oracles/specs/table.inc"
#undef STRIDEWISE_SPEC

const std::vector<Spec>& all_specs() {
  static const std::vector<Spec> kSpecs = [] {
    std::vector<Spec> table;
    const auto add = [&](Spec spec, std::string_view file_stem) {
      spec.number = table.size();
      spec.file_stem = file_stem;
      table.push_back(std::move(spec));
    };
#define STRIDEWISE_SPEC(stem) add(specs::stem::spec(), #stem);
#include "oracles/specs/table.inc"
#undef STRIDEWISE_SPEC
    return table;
  }();
  return kSpecs;
}

const Spec* find_spec(std::string_view name) {
  const auto found = std::ranges::find(all_specs(), name, &Spec::name);
  return found == all_specs().end() ? nullptr : &*found;
}

const Spec& spec_named(std::string_view name) {
  const Spec* spec = find_spec(name);
  if (spec == nullptr) throw InputError(unknown_operator_message(name));
  return *spec;
}

std::string unknown_operator_message(std::string_view name) {
  std::vector<std::string_view> known;
  for (const Spec& spec : all_specs()) known.push_back(spec.name);
  const std::string_view shown = name.substr(0, 80);
  return concat("unknown operator '", printable(shown), "'", did_you_mean(shown, known));
}

}  // namespace stridewise::suite

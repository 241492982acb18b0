// The verb that describes the operators.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "ci/command/cli/commands.h"
#include "ci/command/cli/installation.h"
#include "oracles/case/case_file.h"
#include "oracles/case/print.h"
#include "oracles/spec/registry.h"
#include "oracles/specs/composed/composed.h"
#include "oracles/specs/table.h"

namespace stridewise::suite {
namespace {

std::vector<std::string_view> dtypes_drawn_for(const Spec& spec) {
  std::vector<std::string_view> names;
  for (const DtypeFacts& each : kDtypes) {
    if (spec.has_dtype(each.dtype)) names.push_back(each.name);
  }
  return names;
}

// The classes of input that a gate must reach, beside the dtypes.
std::vector<std::string_view> classes_required_of(const Spec& spec) {
  std::vector<std::string_view> names;
  for (const Feature& each : spec.features) {
    if (each.holds && each.reach != Feature::Optional && !dtype_named(each.name))
      names.push_back(each.name);
  }
  return names;
}

std::vector<std::string> seeds_for(const Spec& spec, const Registry& registry) {
  std::vector<std::string> seeds;
  if (spec.is_composed()) return seeds;
  for (const Case& call : read_cases(
           {bundled("corpus") / "seeds" / fmt::format("{}.cases", spec.file_stem)}, registry)) {
    if (call.spec == &spec) seeds.push_back(to_text(call));
  }
  return seeds;
}

void list_as_json(const Spec& spec, const Registry& registry) {
  nlohmann::ordered_json rules = nlohmann::ordered_json::object();
  for (const Rule& rule : spec.all_rules) rules[std::string(rule.name)] = rule.demand;
  const nlohmann::ordered_json json{
      {"name", spec.schema.name},
      {"signature", signature_text(spec.schema)},
      {"spellings", spec.schema.spellings()},
      {"family", spec.file_stem},
      {"own_harness", has_own_harness(spec)},
      {"dtypes", dtypes_drawn_for(spec)},
      {"scope", {{"rank", spec.scope.rank}, {"size", spec.scope.size}}},
      {"rules", rules},
      {"classes", classes_required_of(spec)},
      {"is_step", is_step(spec)},
      {"definition", spec.definition},
      {"seeds", seeds_for(spec, registry)}};
  fmt::print("{}\n", json.dump());
}

void list_in_full(const Spec& spec, const Registry& registry) {
  for (const Rule& rule : spec.all_rules) fmt::print("  {:<24} {}\n", rule.name, rule.demand);
  fmt::print("  dtypes: {}\n", fmt::join(dtypes_drawn_for(spec), ", "));
  fmt::print("  a gate must reach: {}\n", fmt::join(classes_required_of(spec), ", "));
  for (const std::string& seed : seeds_for(spec, registry)) fmt::print("  seed: {}\n", seed);
  if (spec.is_composed()) fmt::print("\n{}\n", spec.definition);
}

}  // namespace

int list_command(const Request& request) {
  for (const Spec* spec : request.specs_or_all()) {
    if (request.json) {
      list_as_json(*spec, *request.registry);
      continue;
    }
    fmt::print("{}\n", signature_text(spec->schema));
    if (!request.operators.empty()) list_in_full(*spec, *request.registry);
  }
  return 0;
}

}  // namespace stridewise::suite

#include "ci/command/corpus/statistics.h"

#include <unordered_set>

#include "oracles/case/parse.h"
#include "oracles/spec/features.h"
#include "oracles/spec/registry.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {

std::vector<CorpusCounts> count_corpus(const Registry& registry,
                                       const std::vector<CaseDocument>& documents) {
  struct Seen {
    CorpusCounts counts;
    std::unordered_set<std::string_view> keys;
    std::unordered_set<std::string_view> rules;
    FeatureSet classes;
  };
  std::vector<Seen> operators(registry.specs().size());
  for (const CaseDocument& document : documents) {
    for (const DocumentLine& line : document.lines) {
      if (!line.is_case()) continue;
      const Case call = parse_printed(line.key, registry);
      const Expectation expectation = expect(call);
      Seen& seen = operators[call.spec->number];
      ++seen.counts.cases;
      seen.counts.valid += expectation.is_valid() ? 1 : 0;
      seen.counts.protected_cases += document.protects(line) ? 1 : 0;
      seen.keys.insert(line.key);
      if (!expectation.is_valid()) seen.rules.insert(expectation.rule);
      // A case that is too large to be replayed reaches no class.
      if (call.bytes() <= kDefaultMaxCaseBytes)
        seen.classes |=
            reached_by(*call.spec, features_of(call, expectation), expectation.is_valid());
    }
  }

  std::vector<CorpusCounts> rows;
  CorpusCounts sum{"all"};
  for (const Spec& spec : registry.specs()) {
    const Seen& seen = operators[spec.number];
    if (seen.keys.empty()) continue;
    CorpusCounts& row = rows.emplace_back(seen.counts);
    row.name = spec.schema.name;
    row.duplicates = row.cases - seen.keys.size();
    row.rules_reached = seen.rules.size();
    row.rules = spec.all_rules.size();
    row.classes_reached = seen.classes.count();
    row.classes = std::ranges::count_if(spec.features, [](const Feature& each) {
      return each.holds && each.reach != Feature::Optional;
    });
    using Row = CorpusCounts;
    for (const auto column :
         {&Row::cases, &Row::valid, &Row::duplicates, &Row::protected_cases, &Row::rules_reached,
          &Row::rules, &Row::classes_reached, &Row::classes}) {
      sum.*column += row.*column;
    }
  }
  rows.push_back(sum);
  return rows;
}

}  // namespace stridewise::suite

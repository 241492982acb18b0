#include "ci/command/gate/reach.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ci/command/gate/wording.h"
#include "oracles/spec/registry.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

OperatorResult operator_result(const Run& run, const Spec& spec) {
  const Counters::Operator& counters = run.counters.operators[spec.number];
  OperatorResult result{.spec = &spec,
                        .scope = run.options.scope_of(spec),
                        .enumerated = counters.enumerated && !counters.held_back_enumerated,
                        .accepted_elements = counters.ran_with_elements > 0,
                        .declined_valid = counters.declined_valid > 0,
                        .unrestricted = counters.unrestricted,
                        .unrestricted_case = std::string(counters.unrestricted_case.get()),
                        .chosen = contains(run.specs, &spec)};
  for (size_t stage = 0; stage < kStageNames.size(); ++stage) {
    const BasicCounts<Counter>& counts = counters.stages[stage];
    result.stages[stage] = {
        {counts.accepted, counts.refused, counts.failed, counts.unsupported, counts.skipped}};
  }
  const std::vector<Rule>& rules = spec.all_rules;
  for (size_t i = 0; i < rules.size(); ++i) {
    if (!run.contract.is_held_to(spec, rules[i].name)) continue;
    result.rules.push_back(
        {std::string(rules[i].name), i < kMaxRules ? counters.rules[i].load() : 0});
  }
  const std::vector<Feature>& classes = spec.features;
  for (size_t i = 0; i < classes.size(); ++i) {
    if (run.contract.must_reach(spec, classes[i])) {
      result.classes.push_back({classes[i].name, counters.classes[i], counters.classes_accepted[i],
                                counters.classes_refused[i], counters.classes_failed[i]});
    }
  }
  for (size_t i = 0; i < kDtypes.size(); ++i) {
    if (counters.compared[i] > 0)
      result.elements.push_back(
          {{counters.compared[i], counters.vacuous[i]}, std::string(kDtypes[i].name)});
  }
  return result;
}

void note_vacuous(std::vector<std::string>& gaps, const OperatorResult& result) {
  for (const DtypeTally& each : result.elements) {
    if (!is_too_vacuous(each.compared, each.vacuous)) continue;
    gaps.push_back(fmt::format("{}: in {}, the bound could have failed on only {} of {}",
                               result.spec->schema.name, each.dtype, each.compared - each.vacuous,
                               count_of(each.compared, "element")));
  }
}

void note_declined(const Run& run, std::vector<std::string>& notices) {
  for (const Spec* spec : run.specs) {
    for (const Counters::Declined& each : run.counters.operators[spec->number].declined) {
      if (each.cases == 0) continue;
      notices.push_back(fmt::format("{}: {} not judged, since {}", spec->schema.name,
                                    count_of(each.cases.load(), "case"), each.why.get()));
    }
  }
}

void note_unreached(std::vector<std::string>& gaps, std::string_view owner, std::string_view what,
                    const std::vector<Reach>& list) {
  std::vector<std::string_view> names;
  for (const Reach& reach : list) {
    if (reach.cases == 0) names.push_back(reach.name);
  }
  if (names.empty()) return;
  gaps.push_back(fmt::format("{}: no judged case {} {}", owner, what, fmt::join(names, ", ")));
}

void note_if_idle(std::vector<std::string>& gaps, const GateResult& result, Stage stage) {
  const Counts counts = result.in_stage(stage);
  // A target's restrictions may leave it no large tensors, which a notice then says.
  // They may also rule out the built-in cases, or all that are small.
  const bool may_be_idle =
      stage == Stage::Limits || (stage == Stage::Enumeration && counts.unsupported > 0) ||
      (stage == Stage::Replay && result.provenance.options.contains("built-in-corpus"));
  if (counts.judged() > 0 || (may_be_idle && result.stages.size() > 1)) return;
  const int64_t passed_over = counts.skipped + counts.unsupported;
  gaps.push_back(fmt::format(
      "the {} stage judged nothing: {}", stage_name(stage),
      passed_over == 0 ? "it had no cases"
                       : "the target does not take any of its " + count_of(passed_over, "case")));
}

// A call that goes on after a report of UBSan is judged like any other.
bool may_hide_a_bug(const GateResult& result, const Spec& spec) {
  const auto is_more_than_a_report = [](const Symptom& symptom) {
    return symptom.failure.kind != Kind::UndefinedBehavior || symptom.failure.costly;
  };
  return std::ranges::any_of(result.findings, [&](const Finding& finding) {
    return finding.call().spec == &spec &&
           std::ranges::any_of(finding.symptoms, is_more_than_a_report);
  });
}

}  // namespace

void read_counters(const Run& run, GateResult& result) {
  for (const Spec& spec : run.contract.registry().specs()) {
    OperatorResult each = operator_result(run, spec);
    if (each.chosen || each.total().skipped > 0) {
      result.operators.push_back(std::move(each));
    }
  }
  const auto& variants = run.contract.declaration().variants;
  for (size_t i = 0; i < variants.size(); ++i) {
    const auto has_it = [&](const Spec* spec) {
      return run.contract.of_variant(i).supports(*spec);
    };
    if (run.variant.value_or(i) != i || std::ranges::none_of(run.specs, has_it)) continue;
    VariantResult& variant = result.variants.emplace_back(
        VariantResult{variants[i].name, run.counters.accepted_in_variant[i]});
    for (const std::string& path : variants[i].paths) {
      variant.paths.push_back({path, run.counters.paths[i][variant.paths.size()]});
    }
  }
  for (size_t i = 0; i < kObjections.size(); ++i) {
    const int64_t count = run.counters.stored_but_not_sent[i];
    if (count > 0) result.not_sent.push_back({std::string(kObjections[i]), count});
  }
  note_declined(run, result.notices);
  if (const int64_t shapes = run.contract.declaration().shapes; shapes > 0) {
    result.notices.push_back(concat("the valid calls of each operator had only ",
                                    count_of(shapes, "shape"),
                                    ", so a fault of other sizes would not show"));
  }
  const auto was_thinned = [](const Counters::Operator& each) {
    return each.survey_was_thinned.load();
  };
  if (const int64_t count = std::ranges::count_if(run.counters.operators, was_thinned); count > 0) {
    result.notices.push_back(
        fmt::format("the budget was short for the survey of {}, which went on with only the cases "
                    "that reach something new",
                    count_of(count, "operator")));
  }
  const auto has_had_limits = [](const OperatorResult& each) {
    return each.stages[static_cast<size_t>(Stage::Limits)].judged() > 0;
  };
  if (contains(result.stages, Stage::Limits) && result.stages.size() > 1 &&
      std::ranges::none_of(result.operators, has_had_limits))
    result.notices.emplace_back(
        "the limits stage judged nothing, so faults of large tensors would not show");
  for (const Leniency& leniency : run.contract.leniencies()) {
    std::vector<std::string_view> names;
    for (const Spec* spec : leniency.specs) {
      if (contains(run.specs, spec)) names.push_back(spec->schema.name);
    }
    if (names.empty()) continue;
    result.notices.push_back(fmt::format("judged with the leniency \"{}\": {}{}", leniency.allows,
                                         fmt::join(names, ", "),
                                         leniency.reason.empty() ? "" : "; " + leniency.reason));
  }
  if (contains(run.options.stages, Stage::Large) && std::ranges::any_of(run.specs, &Spec::computes))
    result.notices.emplace_back("operators that compute get no cases past 2^31 elements");
  result.has_every_operator = run.specs == run.contract.specs();
}

void note_if_nothing_is_refused(GateResult& result) {
  const auto is_of_invalid_call = [](const Finding& each) {
    return each.status == Status::New && !expect(each.call()).is_valid();
  };
  if (result.total().refused > 0 || !contains(result.stages, Stage::Survey) ||
      std::ranges::none_of(result.findings, is_of_invalid_call))
    return;
  result.notices.emplace_back(
      "the target refused no call; if it checks nothing, pass --valid-only or declare "
      "STRIDEWISE_VALID_CALLS_ONLY, and if it checks by assertion, declare "
      "STRIDEWISE_ABORT_IS_REFUSAL");
}

void note_masked_classes(GateResult& result) {
  if (!contains(result.stages, Stage::Survey) || !result.shard.is_whole()) return;
  for (const OperatorResult& each : result.operators) {
    if (each.total().failed == 0 || each.total().unsupported > 0) continue;
    if (!may_hide_a_bug(result, *each.spec)) continue;
    std::vector<std::string_view> names;
    for (const Reach& reach : each.classes) {
      if (reach.cases > 0 && reach.accepted + reach.refused == 0) names.push_back(reach.name);
    }
    if (names.empty()) continue;
    result.notices.push_back(
        fmt::format("{}: every case of {} failed, so a further bug there may not show",
                    each.spec->schema.name, fmt::join(names, ", ")));
  }
}

std::vector<std::string> gaps_in_shard(const GateResult& result, int64_t stored_cases) {
  std::vector<std::string> gaps;
  for (const Stage stage : result.stages) {
    if (!is_shared_out(stage) || (stage == Stage::Replay && stored_cases == 0)) {
      note_if_idle(gaps, result, stage);
    }
  }
  return gaps;
}

std::vector<std::string> gaps_in_reach(const GateResult& result) {
  std::vector<std::string> gaps;
  for (const Stage stage : result.stages) note_if_idle(gaps, result, stage);

  // A model's own calls may all be empty, or refused.
  const bool drew = std::ranges::any_of(
      result.stages, [](Stage stage) { return stage != Stage::Replay && stage != Stage::Model; });
  const bool surveyed = contains(result.stages, Stage::Survey);
  // Where a replay's cases are all invalid or empty, there was nothing to compare.
  if (!drew && std::ranges::any_of(result.operators, &OperatorResult::declined_valid) &&
      std::ranges::none_of(result.operators, &OperatorResult::accepted_elements)) {
    gaps.emplace_back(
        "no value was compared: the target took none of the valid cases with any elements");
  }
  if (const Tally all = result.elements(); all.compared > 0 && all.vacuous == all.compared)
    gaps.emplace_back("no bound could have failed: each would have passed a 0, or anything");
  const bool is_exhaustive = contains(result.stages, Stage::Enumeration) &&
                             result.provenance.options.contains("exhaustive");
  for (const OperatorResult& each : result.operators) {
    if (each.unrestricted > 0) {
      gaps.push_back(fmt::format(
          "{}: no restriction covers {} that the target called unsupported, such as: {}",
          each.spec->schema.name, count_of(each.unrestricted, "case"), each.unrestricted_case));
    }
    if (!drew || !each.chosen) continue;
    if (is_exhaustive && !each.enumerated) {
      gaps.push_back(
          fmt::format("{}: cases were held back from the enumeration, so it is not exhaustive",
                      each.spec->schema.name));
    }
    if (contains(result.stages, Stage::Large) && !each.spec->computes && each.spec->ranks.max > 0 &&
        each.stages[static_cast<size_t>(Stage::Large)].judged() == 0) {
      gaps.push_back(fmt::format(
          "{}: no case past 2^31 elements was judged; it may need a higher --max-case-mib",
          each.spec->schema.name));
    }
    if (!each.accepted_elements) {
      gaps.push_back(
          fmt::format("{}: no call with any elements was accepted", each.spec->schema.name));
    }
    note_vacuous(gaps, each);
    if (!surveyed) continue;
    note_unreached(gaps, each.spec->schema.name, "broke", each.rules);
    note_unreached(gaps, each.spec->schema.name, "reached", each.classes);
  }
  for (const VariantResult& variant : result.variants) {
    if (!drew || variant.accepted > 0 || result.variants.size() == 1) continue;
    gaps.push_back(fmt::format("variant {}: no call with any elements was accepted", variant.name));
  }
  // Some paths may belong to operators that were left out.
  if (!surveyed || !result.has_every_operator) return gaps;
  for (const VariantResult& variant : result.variants) {
    note_unreached(gaps, "variant " + variant.name, "took", variant.paths);
  }
  return gaps;
}

}  // namespace stridewise::suite

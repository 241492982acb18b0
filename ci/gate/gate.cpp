#include "ci/gate/gate.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ci/gate/corpus.h"
#include "ci/gate/files.h"
#include "ci/gate/known.h"
#include "ci/gate/reach.h"
#include "ci/gate/supervisor.h"
#include "ci/gate/wording.h"
#include "ci/workers/autopsy.h"
#include "oracles/case/scanner.h"
#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

// However little budget is left, each stage draws this many cases for each operator.
constexpr int64_t kFloorCasesPerOperator = 50;

// By stage, the shares of what is left of the budget. A stage that ends early hands the rest on.
// The survey and the replay have none: they always run to their end.
constexpr std::array<double, kStageNames.size()> kShares{0, 0, 4, 3, 3};

// If those two take longer than the budget, the others still get this share of it.
constexpr double kLeastSearchShare = 0.25;

std::optional<size_t> variant_number(const Declaration& declaration,
                                     const std::optional<std::string>& name) {
  if (!name) return std::nullopt;
  std::vector<std::string_view> names;
  for (const Declaration::Variant& variant : declaration.variants) {
    if (variant.name == *name) return names.size();
    names.push_back(variant.name);
  }
  throw InputError(
      fmt::format("the target has no variant '{}'; on this machine it has: {}", printable(*name),
                  names.front().empty() ? "none" : fmt::format("{}", fmt::join(names, ", "))));
}

std::vector<const Spec*> chosen_specs(const GateOptions& options, const Contract& contract) {
  std::vector<const Spec*> specs = contract.specs();
  if (specs.empty()) throw TargetError("the target declares no operators");
  for (const Spec* spec : options.specs) {
    if (!contract.supports(*spec)) {
      throw TargetError(fmt::format("the target does not declare the operator {}; it declares {}",
                                    spec->name, fmt::join(contract.declaration().operators, ", ")));
    }
  }
  if (!options.specs.empty()) {
    std::erase_if(specs, [&](const Spec* spec) { return !contains(options.specs, spec); });
  }
  return specs;
}

Allowance allowance_for(const Run& run, Stage stage, Clock::time_point deadline,
                        int64_t cases_run) {
  const auto share_of = [](Stage each) { return kShares[static_cast<size_t>(each)]; };
  if (share_of(stage) == 0 || (stage == Stage::Enumeration && run.options.exhaustive)) return {};
  double shares_left = 0;
  for (const Stage each : run.options.stages) shares_left += each >= stage ? share_of(each) : 0;
  const double share = share_of(stage) / shares_left;

  Allowance allowance{.floor_cases = kFloorCasesPerOperator * std::ssize(run.specs)};
  if (stage == Stage::Properties) {
    // Each law gets its turn.
    allowance.floor_items =
        std::ssize(laws_about(run.specs)) + 2 * static_cast<int64_t>(run.options.jobs);
  }
  if (run.options.cases) {
    allowance.most_cases =
        std::llround(static_cast<double>(*run.options.cases - cases_run) * share);
  } else {
    const Seconds left = deadline - Clock::now();
    allowance.deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(left * share);
  }
  return allowance;
}

void run_stages(const Run& run, Supervisor& supervisor, Clock::time_point start,
                GateResult& result) {
  const auto part_of_budget = [&](double part) {
    return std::chrono::duration_cast<Clock::duration>(run.options.budget * part);
  };
  Clock::time_point deadline = start + part_of_budget(1);
  int64_t cases_run = 0;
  for (const Stage stage : run.options.stages) {
    if (supervisor.must_stop()) return;
    result.stages.push_back(stage);
    std::optional<ScratchFolder> scratch;
    std::filesystem::path folder;
    if (stage == Stage::Fuzzing) {
      folder = scratch.emplace().path() / "corpus";
      plant_seeds(run.options.corpus, run.specs, folder);
    }
    supervisor.run_stage(stage, allowance_for(run, stage, deadline, cases_run), folder);
    if (stage <= (run.options.exhaustive ? Stage::Enumeration : Stage::Replay)) {
      deadline = std::max(deadline, Clock::now() + part_of_budget(kLeastSearchShare));
    }
    result.gaps = supervisor.gaps();
    cases_run += run.tally.run;
    if (scratch && run.options.keep_fuzzed_cases) result.fuzzed_cases = harvest(folder, run.specs);
  }
}

void judge_target(const GateOptions& options, const Baseline& baseline, Clock::time_point start,
                  GateResult& result) {
  Crew crew(options.host.memory_limit_bytes);
  Contract contract(fetch_declaration(options.host.target_path, crew));
  for (const Restriction& restriction : baseline.restrictions)
    contract.add_restriction(restriction);
  const Declaration& declaration = contract.declaration();
  result.target = declaration.name;

  const std::vector<const Spec*> specs = chosen_specs(options, contract);
  const Shared<Tally> tally;
  Ledger ledger(*tally);
  const Run run{options, contract, specs, variant_number(declaration, options.variant),
                *tally,  ledger};
  Prober prober(options.host, contract, crew);
  Triage triage(options.host, prober, ledger);
  KnownFindings known(baseline);
  const auto has_failed = [&] {
    return options.fail_fast && std::ranges::count(known.with_statuses(ledger.findings()),
                                                   Status::New, &Finding::status) > 0;
  };
  Supervisor supervisor(run, crew, prober, triage, start, has_failed);

  try {
    known.try_each(run, prober, triage);
    run_stages(run, supervisor, start, result);
  } catch (const std::runtime_error& error) {
    result.gaps.emplace_back(error.what());
  }
  if (was_interrupted()) result.gaps.emplace_back("the run was interrupted");
  if (has_failed()) result.gaps.emplace_back("the run stopped at its first new finding");

  result.findings = known.with_statuses(ledger.findings());
  Worker& helper = crew.hire();
  for (Finding& finding : result.findings) {
    finding.title = finding.id;
    for (Symptom& each : finding.symptoms)
      each.severity = severity_of(each.failure.family, Profile::of(each.call).rule.empty());
    finding.source_file = declaration.source_file_of(finding.call().spec->name);
    if (finding.status == Status::Fixed) continue;
    finding.variant = declaration.variants[finding.failure().variant].name;
    if (finding.status == Status::New)
      finding.stack = symbolize(finding.failure().stack, crew, helper);
  }
  read_tally(run, result);
}

}  // namespace

GateResult run_gate(const GateOptions& options, const Baseline& baseline) {
  const Clock::time_point start = Clock::now();
  const CorpusSummary corpus = check_corpus(options);
  catch_interrupts();
  GateResult result{.target = options.host.target_path,
                    .seed = options.host.seed,
                    .fail_on = options.fail_on,
                    .shard = options.shard};
  if (contains(options.stages, Stage::Replay)) {
    result.provenance.options["corpus"] =
        fmt::format("{}, {:016x}", count_of(corpus.cases, "case"), corpus.digest);
  }
  try {
    judge_target(options, baseline, start, result);
  } catch (const TargetError& error) {
    result.gaps.emplace_back(error.what());
  }
  // If the run was cut short, whatever it did not reach follows from that.
  if (result.gaps.empty()) {
    result.gaps =
        options.shard.is_whole() ? gaps_in_reach(result) : gaps_in_shard(result, corpus.cases);
  }
  result.sort_findings();
  result.seconds = Seconds(Clock::now() - start).count();
  return result;
}

}  // namespace stridewise::suite

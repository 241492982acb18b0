#include "ci/command/gate/gate.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ci/command/gate/budget.h"
#include "ci/command/gate/corpus.h"
#include "ci/command/gate/files.h"
#include "ci/command/gate/known.h"
#include "ci/command/gate/model_stage.h"
#include "ci/command/gate/reach.h"
#include "ci/command/gate/supervisor.h"
#include "ci/command/gate/wording.h"
#include "oracles/case/scanner.h"
#include "oracles/case/text.h"
#include "oracles/spec/registry.h"

namespace stridewise::suite {
namespace {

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
                                    spec->schema.name,
                                    fmt::join(contract.declaration().operators, ", ")));
    }
  }
  if (!options.specs.empty()) {
    std::erase_if(specs, [&](const Spec* spec) { return !contains(options.specs, spec); });
  }
  return specs;
}

void run_stages(const Run& run, Supervisor& supervisor, Clock::time_point start,
                GateResult& result) {
  Budget budget(run, start);
  for (const Stage stage : run.options.stages) {
    if (supervisor.must_stop()) return;
    result.stages.push_back(stage);
    std::optional<ScratchFolder> scratch;
    std::filesystem::path folder;
    if (stage == Stage::Fuzzing) {
      folder = scratch.emplace().path() / "corpus";
      write_seeds(run.options, run.specs, folder);
    }
    std::optional<FuzzedCases> fuzzed;
    if (scratch && run.options.keep_fuzzed_cases) fuzzed.emplace(folder, run.options, run.specs);
    supervisor.run_stage(stage, budget.allowance_for(stage), folder, [&] {
      if (fuzzed) fuzzed->gather_if_due();
    });
    if (fuzzed) fuzzed->gather();
    budget.finish(stage);
  }
}

// A kernel that has been dropped by mistake must not pass for one that is right.
void note_undeclared(const GateOptions& options, const Contract& contract, const Baseline& baseline,
                     const CorpusSummary& corpus, std::vector<std::string>& gaps) {
  for (const Spec& spec : contract.registry().specs()) {
    if (contract.supports(spec) || !options.specs.empty()) continue;
    const auto note = [&](std::string_view holder) {
      gaps.push_back(
          fmt::format("{}: the target does not declare it, but {}; take that out, or choose "
                      "operators with --op",
                      spec.schema.name, holder));
    };
    const auto entry =
        std::ranges::find(baseline.entries, &spec, [](const auto& each) { return each.call.spec; });
    if (entry != baseline.entries.end())
      note(concat("line ", entry->first_line, " of the baseline has a finding in it"));
    if (const auto stored = corpus.own_operators.find(&spec); stored != corpus.own_operators.end())
      note(printable(stored->second) + " has a case of it");
  }
}

// Returns whether the run came to its end.
bool judge_target(const GateOptions& options, const Baseline& baseline, const CorpusSummary& corpus,
                  Clock::time_point start, GateResult& result) {
  WorkerPool pool(options.host.memory_limit_bytes, options.host.start_server);
  Contract contract(fetch_declaration(options.host, pool), options.host.registry);
  for (const Restriction& restriction : baseline.restrictions)
    contract.add_restriction(restriction);
  for (const Leniency& leniency : baseline.leniencies) contract.add_leniency(leniency);
  const Declaration& declaration = contract.declaration();
  result.target = declaration.name;
  result.instrumentation = declaration.instrumentation;

  std::vector<const Spec*> specs = chosen_specs(options, contract);
  const std::optional<size_t> variant = variant_number(declaration, options.variant);
  std::erase_if(specs, [&](const Spec* spec) {
    return variant && !contract.of_variant(*variant).supports(*spec);
  });
  if (specs.empty()) throw InputError("that variant has none of the operators that --op names");
  if (options.unrestricted) contract.lift_restrictions();
  const std::optional<Model> model =
      options.model ? std::optional(model_for_run(options, contract)) : std::nullopt;
  if (model) {
    std::erase_if(specs, [&](const Spec* spec) {
      return std::ranges::none_of(model->calls,
                                  [&](const ModelCall& each) { return each.call.spec == spec; });
    });
    if (specs.empty()) return note_model(options, *model, result), false;
  }
  const Shared<Counters> counters;
  const SharedArray<Counters::Operator> operators(options.host.registry.specs().size());
  counters->operators = operators.entries();
  const SharedArray<Pace> paces(declaration.variants.size());
  if (contract.has_parts()) counters->paces = paces.entries();
  SymptomTable symptoms(declaration, *counters);
  SkipPolicy skip_policy(symptoms);
  Symbolizer symbolizer(pool);
  const Run run{options,     contract,   specs,
                variant,     *counters,  symptoms,
                skip_policy, symbolizer, model ? &*model : nullptr};
  CaseRunner runner(options.host, contract, pool, symbolizer);
  Triage triage(options, runner, symptoms, run.variant);
  KnownFindings known(baseline, run);
  const auto has_failed = [&] {
    return options.fail_fast && known.leaves_any_unexcused(options.fail_on);
  };
  Supervisor supervisor(run, pool, runner, triage, start, has_failed);

  std::vector<std::string> mishaps;
  try {
    known.try_each(runner, triage);
    run_stages(run, supervisor, start, result);
  } catch (const std::runtime_error& error) {
    mishaps.emplace_back(error.what());
  }
  result.gaps = supervisor.gaps();
  result.gaps.insert(result.gaps.end(), mishaps.begin(), mishaps.end());
  if (was_interrupted()) result.gaps.emplace_back("the run was interrupted");
  if (has_failed()) result.gaps.emplace_back("the run stopped at its first new finding");
  const bool came_to_its_end = result.gaps.empty();
  note_undeclared(options, contract, baseline, corpus, result.gaps);

  read_counters(run, result);
  known.write_findings(result);
  note_if_nothing_is_refused(result);
  if (came_to_its_end) note_masked_classes(result);
  for (Finding& finding : result.findings) {
    if (finding.status == Status::Fixed)
      finding.source_file = declaration.source_file_of(finding.call().spec->schema.name);
    if (finding.status == Status::New) finding.stack = symbolizer.describe(finding.failure().stack);
  }
  if (model) note_model(options, *model, result);
  return came_to_its_end;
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
    if (!options.corpus.empty() && std::ranges::all_of(options.corpus, &CorpusFile::is_built_in))
      result.provenance.options["built-in-corpus"] = "yes";
  }
  if (options.exhaustive) result.provenance.options["exhaustive"] = "yes";
  try {
    // If the run was cut short, whatever it did not reach follows from that.
    if (judge_target(options, baseline, corpus, start, result)) {
      std::ranges::move(
          options.shard.is_whole() ? gaps_in_reach(result) : gaps_in_shard(result, corpus.cases),
          std::back_inserter(result.gaps));
    }
  } catch (const TargetError& error) {
    result.gaps.emplace_back(error.what());
  }
  result.sort_findings();
  result.seconds = Seconds(Clock::now() - start).count();
  return result;
}

}  // namespace stridewise::suite

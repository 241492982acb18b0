#include "ci/command/gate/stages.h"

#include <fmt/format.h>

#include "fuzz/engine.h"
#include "fuzz/libfuzzer.h"
#include "oracles/draw/generate.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/registry.h"
#include "oracles/spec/shared_rules.h"
#include "properties/survey.h"

namespace stridewise::suite {
namespace {

constexpr int kTrialsPerBatch = 16;

// The operators take turns, so that an enumeration that is cut short has begun each.
std::optional<Case> next_enumerated(const Run& run, Cursor& cursor) {
  for (size_t tried = 0; tried < run.specs.size(); ++tried) {
    const Spec& spec = *run.specs[cursor.turn++ % run.specs.size()];
    const Spec::Scope scope = run.options.scope_of(spec);
    if (auto call = enumerate_next(spec, scope, cursor.odometers[spec.number])) return call;
    run.counters.operators[spec.number].enumerated = true;
  }
  return std::nullopt;
}

uint64_t search_seed(const Run& run) { return run.options.shard.own_seed(run.options.host.seed); }

StageWorker* fuzzing_worker = nullptr;

int judge_input(const uint8_t* data, size_t size) {
  StageWorker& stage_worker = *fuzzing_worker;
  stage_worker.leave_if_due();
  for (const Case& call :
       cases_in({data, size}, stage_worker.contract().registry(), stage_worker.run().specs)) {
    const Expectation expectation = expect(call);
    const StageWorker::Judged judged = has_begun_mutating()
                                           ? stage_worker.judge(call, expectation, Plan::One)
                                           : stage_worker.judge_seed(call, expectation);
    // A known bug is no seed: its neighbours would mostly be the same bug.
    if (judged.failed || !judged.ran) return -1;
    steer_by(call, expectation, judged.classes, judged.accepted);
  }
  return 0;
}

}  // namespace

std::vector<Law> laws_about(const Run& run) {
  std::vector<Law> laws = all_laws(run.contract.registry());
  std::erase_if(laws, [&](const Law& law) {
    return !std::ranges::all_of(law.operators, [&](auto name) {
      return contains(run.specs, run.contract.registry().find(name));
    });
  });
  return laws;
}

void run_survey(StageWorker& stage_worker) {
  const std::vector<const Spec*>& specs = stage_worker.run().specs;
  const DrawOptions& options = stage_worker.contract().draw_options();
  for (int64_t item = 0; (item = stage_worker.claim()) < kLongestSurvey * std::ssize(specs);) {
    const Spec& spec = *specs[item % std::ssize(specs)];
    if (item / std::ssize(specs) >= survey_length(spec)) continue;
    const Case call = survey_case(spec, item / std::ssize(specs), options);
    const Expectation expectation = expect(call);
    const bool is_large = is_worth_every_variant(call, expectation);
    stage_worker.judge(call, expectation, is_large ? Plan::EachVariant : Plan::One);
  }
}

void run_replay(StageWorker& stage_worker, Cursor& cursor) {
  const GateOptions& options = stage_worker.run().options;
  int64_t item = stage_worker.claim();
  for (; cursor.file < options.corpus.size(); ++cursor.file, cursor.position = {}) {
    CaseFile file(options.host.registry, options.corpus[cursor.file].path,
                  options.corpus[cursor.file].name);
    file.seek(cursor.position);
    while (std::optional<Case> read = file.next()) {
      cursor.position = file.position();
      if (!options.specs.empty() && !contains(options.specs, read->spec)) continue;
      if (cursor.passed++ < item) continue;
      const Case call = with_default_outs(std::move(*read));
      stage_worker.set_origin(file.where());
      stage_worker.judge(call, expect(call), Plan::All);
      item = stage_worker.claim();
    }
  }
}

void run_enumeration(StageWorker& stage_worker, Cursor& cursor) {
  int64_t item = stage_worker.claim();
  while (const std::optional<Case> call = next_enumerated(stage_worker.run(), cursor)) {
    if (cursor.passed++ < item) continue;
    stage_worker.judge(*call, expect(*call), Plan::One);
    item = stage_worker.claim();
  }
}

void run_properties(StageWorker& stage_worker) {
  const std::vector<Law> laws = laws_about(stage_worker.run());
  for (;;) {
    const int64_t batch = stage_worker.claim();
    const Law& law = laws[batch % std::ssize(laws)];
    const LawResult result =
        check_law(law, stage_worker, mix(search_seed(stage_worker.run()), batch), kTrialsPerBatch);
    if (result.violation) {
      throw LawBroken(
          fmt::format("the law \"{}\" or a spec is wrong: {}", law.name, *result.violation));
    }
  }
}

void run_fuzzing(StageWorker& stage_worker, const std::string& folder) {
  const Run& run = stage_worker.run();
  fuzzing_worker = &stage_worker;
  use_mutator({run.contract.registry(), run.specs, run.contract.draw_options()});

  // The supervisor watches time, memory and signals, so the engine must not.
  const uint64_t seed = mix(search_seed(run), stage_worker.claim()) % INT32_MAX + 1;
  std::vector<std::string> words{"stridewise", folder, fmt::format("-seed={}", seed),
                                 fmt::format("-artifact_prefix={}/../", folder)};
  for (const char* flag :
       {"verbosity",   "timeout",     "rss_limit_mb",  "malloc_limit_mb", "detect_leaks",
        "len_control", "print_funcs", "reduce_inputs", "reload",          "entropic",
        "handle_segv", "handle_bus",  "handle_abrt",   "handle_ill",      "handle_fpe",
        "handle_int",  "handle_term", "handle_xfsz",   "handle_usr1",     "handle_usr2"}) {
    words.push_back(fmt::format("-{}=0", flag));
  }
  words.emplace_back("-max_len=8192");
  std::vector<char*> pointers;
  pointers.reserve(words.size());
  for (std::string& word : words) pointers.push_back(word.data());
  int count = static_cast<int>(pointers.size());
  char** arguments = pointers.data();
  LLVMFuzzerRunDriver(&count, &arguments, judge_input);
  throw std::logic_error("libFuzzer stopped by itself");
}

}  // namespace stridewise::suite

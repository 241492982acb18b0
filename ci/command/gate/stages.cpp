#include "ci/command/gate/stages.h"

#include <fmt/format.h>

#include "fuzz/engine.h"
#include "fuzz/libfuzzer.h"
#include "oracles/draw/generate.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/registry.h"
#include "oracles/spec/shared_rules.h"
#include "properties/limits.h"
#include "properties/survey.h"

namespace stridewise::suite {
namespace {

constexpr int kTrialsPerBatch = 16;

// One of the largest cases could take longer than all the rest of a short run.
constexpr int64_t kFirstLimitCases = 200;
constexpr int64_t kFirstLimitBytes = int64_t{8} << 20;

bool has_reached_all(const Run& run, const Spec& spec) {
  const Counters::Operator& counts = run.counters.operators[spec.number];
  for (size_t i = 0; i < std::min(spec.all_rules.size(), kMaxRules); ++i) {
    if (counts.rules[i] == 0 && run.contract.is_held_to(spec, spec.all_rules[i])) return false;
  }
  for (size_t i = 0; i < spec.features.size(); ++i) {
    if (counts.classes[i] == 0 && run.contract.must_reach(spec, spec.features[i])) return false;
  }
  for (size_t dtype = 0; dtype < kDtypes.size(); ++dtype) {
    if (counts.is_too_vacuous_in(dtype)) return false;
  }
  return counts.ran_with_elements > 0;
}

bool has_untaken_path(const Run& run) {
  const auto& variants = run.contract.declaration().variants;
  for (size_t i = 0; i < variants.size() && run.specs.size() == run.contract.specs().size(); ++i) {
    const auto counts = std::span(run.counters.paths[i]).first(variants[i].paths.size());
    if (run.variant.value_or(i) == i && contains(counts, 0)) return true;
  }
  return false;
}

// This shard's calls are dealt to the workers by number. Nothing once all are dealt.
std::optional<Enumerated> next_enumerated(const Run& run, const Spec& spec,
                                          EnumerationCursor& cursor) {
  const int64_t item = run.counters.operators[spec.number].enumerated_claimed++;
  const uint64_t seed = mix(run.options.host.seed, hash_text(spec.schema.name));
  while (auto next = enumerate_next(spec, run.options.scope_of(spec), cursor.odometer, seed)) {
    if (run.options.shard.takes(next->key) && cursor.passed++ == item) return next;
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
    if (has_begun_mutating() && stage_worker.is_ahead(*call.spec)) return -1;
    // libFuzzer prints before it reads the seeds, and after.
    static std::optional<bool> was_mutating;
    if (std::exchange(was_mutating, has_begun_mutating()) != has_begun_mutating())
      stage_worker.discard_output();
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
  const Run& run = stage_worker.run();
  for (int64_t item = 0; (item = stage_worker.claim()) < kLongestSurvey * std::ssize(run.specs);) {
    const Spec& spec = *run.specs[item % std::ssize(run.specs)];
    const int64_t position = item / std::ssize(run.specs);
    if (position >= survey_length(spec)) continue;
    const bool is_thinned = !is_first_of_its_pair(position) &&
                            stage_worker.has_had_survey(spec, position) && !has_untaken_path(run);
    if (is_thinned) run.counters.operators[spec.number].survey_was_thinned = true;
    if (is_thinned && has_reached_all(run, spec)) continue;
    const Case call = survey_case(spec, position, run.contract.draw_options(spec));
    const Expectation expectation = expect(call);
    if (is_thinned && !stage_worker.reaches_something_new(call, expectation)) continue;
    stage_worker.judge(call, expectation,
                       is_worth_every_variant(call, expectation) ? Plan::EachVariant : Plan::One);
  }
}

// The operators take turns, so that an enumeration that is cut short has begun each.
void run_enumeration(StageWorker& stage_worker, std::span<EnumerationCursor> cursors) {
  const Run& run = stage_worker.run();
  const auto judge_in = [&](const Case& model, Dtype dtype) {
    const Case call = with_data_in(model, dtype);
    stage_worker.judge(call, expect(call), Plan::One);
  };
  for (bool has_more = true; std::exchange(has_more, false);) {
    for (const Spec* spec : run.specs) {
      std::atomic<bool>& is_done = run.counters.operators[spec->number].enumerated;
      if (is_done) continue;
      has_more = true;
      stage_worker.claim();
      if (stage_worker.is_ahead(*spec)) continue;
      const std::optional<Enumerated> next = next_enumerated(run, *spec, cursors[spec->number]);
      is_done = is_done || !next;
      if (!next) continue;
      const std::vector<Dtype> dtypes = run.contract.draw_options(*spec).dtypes(*spec);
      judge_in(next->call, dtypes.front());
      if (dtypes.size() > 1 && mix(next->key) % 4 == 0) {
        judge_in(next->call,
                 dtypes[1 + mix(next->key, run.options.host.seed) % (dtypes.size() - 1)]);
      }
    }
  }
}

void run_limits(StageWorker& stage_worker) {
  const Run& run = stage_worker.run();
  for (;;) {
    const int64_t item = stage_worker.claim();
    const Spec& spec = *run.specs[item % std::ssize(run.specs)];
    if (stage_worker.is_ahead(spec)) continue;
    const int64_t most_bytes =
        std::min(run.options.host.max_case_bytes,
                 item < kFirstLimitCases ? kFirstLimitBytes : kDefaultMaxCaseBytes);
    if (const auto call = limit_case(spec, item / std::ssize(run.specs), search_seed(run),
                                     run.contract.draw_options(spec), most_bytes)) {
      stage_worker.judge(*call, expect(*call), Plan::One);
    } else {
      stage_worker.pass_over(spec);
    }
  }
}

void run_large(StageWorker& stage_worker) {
  const Run& run = stage_worker.run();
  const HostOptions& host = run.options.host;
  for (int64_t item = 0;
       (item = stage_worker.claim()) < kLargeCasesPerOperator * std::ssize(run.specs);) {
    const Spec& spec = *run.specs[item % std::ssize(run.specs)];
    // An operator that has failed here would only fail again, at the same great cost.
    if (spec.computes || run.counters.counts(spec, Stage::Large).failed > 0) continue;
    const auto call = large_case(spec, item / std::ssize(run.specs), host.seed,
                                 run.contract.draw_options(spec), host.max_case_bytes);
    if (call && stage_worker.judge(*call, expect(*call), Plan::One).ran) stage_worker.restart();
  }
}

void run_properties(StageWorker& stage_worker) {
  const std::vector<Law> laws = laws_about(stage_worker.run());
  for (;;) {
    const int64_t batch = stage_worker.claim();
    const Law& law = laws[batch % std::ssize(laws)];
    if (stage_worker.is_ahead(stage_worker.contract().registry().named(law.operators.front())))
      continue;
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
  use_mutator({run.contract.registry(), run.specs,
               [&](const Spec& spec) -> auto& { return run.contract.draw_options(spec); }});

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

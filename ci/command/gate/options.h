// What a run of the gate is asked to do.
#pragma once

#include <array>

#include "ci/command/executors/hosted_target.h"
#include "ci/command/gate/shard.h"
#include "ci/command/model/model.h"
#include "oracles/judge/severity.h"

namespace stridewise::suite {

// In the order in which they run.
enum class Stage { Model, Survey, Replay, Enumeration, Properties, Limits, Fuzzing, Large };
inline constexpr std::array<std::string_view, 8> kStageNames{
    "model", "survey", "replay", "enumeration", "properties", "limits", "fuzzing", "large"};

constexpr std::string_view stage_name(Stage stage) {
  return kStageNames[static_cast<size_t>(stage)];
}

// Shards share out the cases of these stages. In the others, each searches by itself.
constexpr bool is_shared_out(Stage stage) {
  return (stage >= Stage::Survey && stage <= Stage::Enumeration) || stage == Stage::Large;
}

struct CorpusFile {
  std::string path;
  std::string name;          // for messages
  bool is_built_in = false;  // and so has cases of operators that the target never had
};

struct GateOptions {
  HostOptions host;
  std::vector<const Spec*> specs;  // none means all that the target declares
  std::optional<std::string> variant;
  std::vector<Stage> stages;
  std::vector<CorpusFile> corpus;  // replayed, and used as seeds
  std::optional<Model> model;
  bool unrestricted = false;  // no restriction excuses a refusal
  Seconds budget{60};
  std::optional<int64_t> cases;  // replaces the budget
  size_t jobs = 1;

  // Is given the cases that the fuzzer finds, every few seconds, so that a kill loses few.
  std::function<void(const std::vector<Case>&)> keep_fuzzed_cases;

  bool update_baseline = false;
  Severity fail_on = Severity::Low;
  bool fail_fast = false;   // stop at the first finding that fails the run
  bool exhaustive = false;  // enumerate the deep scopes to their end, whatever the budget
  bool quiet = false;       // show no progress
  Shard shard;

  Spec::Scope scope_of(const Spec& spec) const { return exhaustive ? spec.deep_scope : spec.scope; }
};

}  // namespace stridewise::suite

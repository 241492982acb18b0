// All that a run found out, as the reports need it.
#pragma once

#include <map>

#include "ci/command/gate/baseline.h"
#include "ci/command/gate/counters.h"
#include "ci/command/gate/finding.h"
#include "oracles/judge/bounds.h"

namespace stridewise::suite {

struct Counts : BasicCounts<int64_t> {
  int64_t judged() const { return accepted + refused + failed; }

  Counts& operator+=(const Counts& other) {
    accepted += other.accepted;
    refused += other.refused;
    failed += other.failed;
    unsupported += other.unsupported;
    skipped += other.skipped;
    return *this;
  }
};

// How many cases reached a rule, a class of input or a path.
struct Reach {
  std::string name;
  int64_t cases = 0;

  // What became of them, for a class of input only. The rest ended a worker, or were called
  // unsupported where a restriction allows it.
  int64_t accepted = 0;
  int64_t refused = 0;
  int64_t failed = 0;
};

// The computed elements of the calls in one dtype.
struct DtypeTally : Tally {
  std::string dtype;
};

struct OperatorResult {
  const Spec* spec;
  std::array<Counts, kStageNames.size()> stages;
  std::vector<Reach> rules;  // these two hold only what the target is held to
  std::vector<Reach> classes;
  std::vector<DtypeTally> elements;
  Spec::Scope scope;        // of the enumeration
  bool enumerated = false;  // to the end of that, with no case held back
  bool accepted_elements = false;
  bool declined_valid = false;    // a valid call was refused by right, unsupported or not sent
  int64_t unrestricted = 0;       // cases called unsupported that no restriction covers
  std::string unrestricted_case;  // one of those
  bool chosen = false;  // the run was about it, and did not merely pass over its stored cases

  Counts total() const {
    Counts sum;
    for (const Counts& counts : stages) sum += counts;
    return sum;
  }
};

struct VariantResult {
  std::string name;
  int64_t accepted = 0;
  std::vector<Reach> paths;
};

// The values are the command's exit statuses.
enum class GateVerdict { Pass = 0, Fail = 1, Inconclusive = 3 };

// What a run judged and how, as far as all its shards must agree.
struct Provenance {
  std::string version;  // these two are the suite's
  std::string commit;
  std::string target_build;                    // a digest of the target's file
  std::map<std::string, std::string> options;  // by the name of the flag
};

struct MergedShard {
  Shard shard;
  uint64_t seed = 0;
  int64_t cases = 0;
  double seconds = 0;
};

// What became of the calls of the run's model.
struct ModelSummary {
  std::string name;
  int64_t judged = 0;
  int64_t distinct = 0;  // cases that stand for those, with the ones below dynamic bounds
  std::vector<Unjudged> unjudged;
};

struct GateResult {
  std::string target;
  uint64_t seed = 0;
  double seconds = 0;
  std::vector<Stage> stages;
  std::vector<OperatorResult> operators;
  std::vector<VariantResult> variants;
  std::vector<Reach> not_sent;  // stored cases, by why they are no fair test of the target
  std::vector<Reach>
      held_back;  // drawn cases, by the title of the symptom that they would have hit
  std::optional<Instrumentation> instrumentation;  // nothing if it is not known
  std::vector<Finding> findings;
  Severity fail_on = Severity::Low;  // a new finding that is less severe does not fail the run
  std::vector<std::string> gaps;     // why having no new finding would prove too little
  std::vector<std::string> notices;  // what a reader should know, though it changes no verdict
  BaselineEdits baseline_edits;      // that --update-baseline makes
  bool has_every_operator = false;   // that the target declares
  std::optional<ModelSummary> model;
  Provenance provenance;
  Shard shard;
  std::optional<std::vector<MergedShard>> merged;  // if it was merged, from which shards

  // New ones first, and among those the model's, and then the worst.
  void sort_findings() {
    std::ranges::sort(findings, {}, [](const Finding& each) {
      return std::tuple(each.status, each.model_reach, each.severity(),
                        each.failure().family != Kind::MemoryError, std::string_view(each.id));
    });
  }

  bool is_failed_by(const Finding& finding) const {
    return finding.status == Status::New && finding.severity() <= fail_on;
  }

  Counts total() const {
    Counts sum;
    for (const OperatorResult& each : operators) sum += each.total();
    return sum;
  }

  Counts in_stage(Stage stage) const {
    Counts sum;
    for (const OperatorResult& each : operators) sum += each.stages[static_cast<size_t>(stage)];
    return sum;
  }

  Tally elements() const {
    Tally sum;
    for (const OperatorResult& each : operators) {
      for (const Tally& tally : each.elements) sum += tally;
    }
    return sum;
  }

  GateVerdict verdict() const {
    const auto fails = [&](const Finding& each) { return is_failed_by(each); };
    if (std::ranges::any_of(findings, fails)) return GateVerdict::Fail;
    return gaps.empty() ? GateVerdict::Pass : GateVerdict::Inconclusive;
  }
};

constexpr std::string_view verdict_name(GateVerdict verdict) {
  if (verdict == GateVerdict::Inconclusive) return "inconclusive";
  return verdict == GateVerdict::Pass ? "pass" : "fail";
}

}  // namespace stridewise::suite

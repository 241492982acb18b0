// One bug, as it is reported.
#pragma once

#include "ci/command/gate/options.h"
#include "oracles/judge/severity.h"
#include "oracles/shrink/extent.h"
#include "oracles/shrink/shrink.h"

namespace stridewise::suite {

enum class Status { New, Known, Fixed };
inline constexpr std::array<std::string_view, 3> kStatusNames{"new", "known", "fixed"};

// On which values a call of the run's model fails with a finding.
enum class ModelReach { Ordinary, Unusual, None };
inline constexpr std::array<std::string_view, 3> kModelReachNames{"ordinary", "unusual", "none"};

// Calls of which the last fails only after the others, in one process.
struct Sequence {
  std::vector<Case> calls;
  bool needs_variant = false;  // it was seen to fail only when it runs in that variant alone

  bool empty() const { return calls.empty(); }
};

// A case of a file that failed, as it was written there.
struct StoredCase {
  std::string origin;  // the file and line
  std::string text;
};

constexpr size_t kMostStoredCases = 4;

inline void add_stored(std::vector<StoredCase>& cases, StoredCase more) {
  if (cases.size() < kMostStoredCases &&
      std::ranges::count(cases, more.origin, &StoredCase::origin) == 0) {
    cases.push_back(std::move(more));
  }
}

// One way in which a bug shows, with its minimal case.
struct Symptom : FailingCase {
  Severity severity = Severity::Low;
  Extent extent;            // empty if it was not measured, as for a flaky or a fixed finding
  bool is_partial = false;  // the case is too large to be tried in every dtype, variant and rank
  Sequence sequence;        // which ends in the case; empty if that fails alone
};

struct Finding {
  std::string id;     // unique in a report, and the same on every seed
  std::string title;  // says what happens, and starts with the operator as the id does
  Status status = Status::New;
  bool flaky = false;              // it did not recur in a fresh process
  std::vector<Symptom> symptoms;   // the worst first
  std::vector<std::string> stack;  // of the first symptom, symbolized
  std::string variant;             // of the first symptom; empty if the target has none
  std::string reason;              // from the baseline
  std::string source_file;  // of the kernel, as "PATH" or "PATH:LINE", if the target names it

  // The place in the target at which the first symptom fails, if it has one. Findings with the same
  // cause are one fault, even in different operators.
  std::string cause;

  std::string stage;               // that first met it
  std::string origin;              // the file and line of the case, if it was replayed
  std::vector<StoredCase> stored;  // the first few that failed by it
  ModelReach model_reach = ModelReach::None;
  double first_seen_seconds = 0;
  int64_t hits = 0;

  // Whether the target can be called as target.h has it: with outs, by the suite's name for the
  // operator, in the caller's process.
  bool takes_direct_call = true;

  std::string recorded_replay;  // the command that a shard's report gives, once that is read

  const Case& call() const { return symptoms.front().call; }
  const Failure& failure() const { return symptoms.front().failure; }
  const Sequence& sequence() const { return symptoms.front().sequence; }
  Severity severity() const { return symptoms.front().severity; }
};

}  // namespace stridewise::suite

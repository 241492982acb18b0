// One bug, as it is reported.
#pragma once

#include "ci/command/gate/options.h"
#include "oracles/judge/severity.h"
#include "oracles/shrink/extent.h"
#include "oracles/shrink/shrink.h"

namespace stridewise::suite {

enum class Status { New, Known, Fixed };
inline constexpr std::array<std::string_view, 3> kStatusNames{"new", "known", "fixed"};

// One way in which a bug shows, with its minimal case.
struct Symptom : FailingCase {
  Severity severity = Severity::Low;
  Extent extent;  // empty if it was not measured, as for a flaky or a fixed finding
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

  std::string stage;   // that first met it
  std::string origin;  // the file and line of the case, if it was replayed
  double first_seen_seconds = 0;
  int64_t hits = 0;
  std::string recorded_replay;  // the command that a shard's report gives, once that is read

  const Case& call() const { return symptoms.front().call; }
  const Failure& failure() const { return symptoms.front().failure; }
  Severity severity() const { return symptoms.front().severity; }
};

}  // namespace stridewise::suite

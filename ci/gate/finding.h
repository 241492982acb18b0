// One bug, as it is reported.
#pragma once

#include "ci/gate/options.h"
#include "oracles/shrink/shrink.h"

namespace stridewise::suite {

enum class Status { New, Known, Fixed };
inline constexpr std::array<std::string_view, 3> kStatusNames{"new", "known", "fixed"};

struct Finding {
  std::string id;  // the same on every seed, and also the title
  Status status = Status::New;
  bool flaky = false;                 // it did not recur in a fresh process
  std::vector<FailingCase> symptoms;  // a minimal case for each way in which it shows
  std::vector<std::string> stack;     // of the first symptom, symbolized
  std::string variant;                // of the first symptom; empty if the target has none
  std::string reason;                 // from the baseline
  std::string source_file;  // of the kernel, as "PATH" or "PATH:LINE", if the target names it

  std::string stage;   // that first met it
  std::string origin;  // the file and line of the case, if it was replayed
  double first_seen_seconds = 0;
  int64_t hits = 0;
  std::string recorded_replay;  // the command that a shard's report gives, once that is read

  const Case& call() const { return symptoms.front().call; }
  const Failure& failure() const { return symptoms.front().failure; }
};

}  // namespace stridewise::suite

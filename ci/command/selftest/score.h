// The outcome of a self-test, for people and for programs.
#pragma once

#include "ci/command/selftest/hunt.h"

namespace stridewise::suite {

struct Score {
  uint64_t seed = 0;
  double seconds = 0;
  std::vector<Hunt> hunts;

  // It fails if any fault was missed.
  GateVerdict verdict() const;
};

// The table on the console comes a row at a time, since a self-test takes a while.
std::string heading_row(const std::vector<Stage>& engines);
std::string hunt_row(const Hunt& hunt);
std::string closing_lines(const Score& score);

// The contents of report.json.
std::string score_json(const Score& score);

}  // namespace stridewise::suite

// Hunts the planted faults, to measure how much the suite can see.
#pragma once

#include "ci/command/gate/result.h"
#include "ci/targets/planted/faults.h"

namespace stridewise::suite {

// The stages that make their own cases.
inline constexpr std::array kEngines{Stage::Survey, Stage::Enumeration, Stage::Properties,
                                     Stage::Limits, Stage::Fuzzing};

struct Hunt {
  const planted::Description* fault;
  std::optional<Finding> finding;  // of a gate with no corpus
  int64_t cases = 0;               // that the gate judged

  // When each engine, run alone, first met the fault.
  std::vector<std::pair<Stage, std::optional<double>>> engine_seconds;

  // The elements of the largest input of the shrunk case.
  int64_t shrunk_elements() const;
};

// `options` gives the planted target, the seed, the jobs and the budget of each run. Throws if a
// run is inconclusive, or if what it finds is there without the fault too.
Hunt hunt(const planted::Description& fault, const GateOptions& options,
          const std::vector<Stage>& engines);

}  // namespace stridewise::suite

// Turns failures into symptoms: confirms, shrinks and measures them.
#pragma once

#include <deque>

#include "ci/command/executors/case_runner.h"
#include "ci/command/gate/symptom_table.h"

namespace stridewise::suite {

class Triage {
 public:
  // With `only_variant`, the others are run only to measure what fails in that one.
  Triage(const GateOptions& options, CaseRunner& runner, SymptomTable& symptoms,
         std::optional<size_t> only_variant)
      : options_(options.host),
        runner_(runner),
        symptoms_(symptoms),
        only_variant_(only_variant),
        sweeps_(options.update_baseline ||
                (!options.fail_fast && options.stages != std::vector{Stage::Replay})) {}

  // Files a failure under the symptom that it is, new or old, and gives that one's number. What a
  // new one's case does in other dtypes and variants, and with small changes, is filed too.
  size_t file(const FailingCase& seen, const Occurrence& occurrence);

  Extent measure(const FailingCase& minimal);

  // For a symptom that was put into the symptoms directly: looks around it as file() would.
  void sweep_later(size_t number) { unswept_.push_back(number); }
  void sweep_all(const Occurrence& occurrence);

 private:
  std::optional<size_t> file_one(const FailingCase& seen, const Occurrence& occurrence);
  std::optional<size_t> file_confirmed(const FailingCase& failing, const Occurrence& occurrence);
  std::optional<FailingCase> confirmed(const FailingCase& seen);
  FailingCase shrunk(const FailingCase& start, TimeLimit limit);
  RunResult probe(const Case& call, size_t variant, TimeLimit limit);
  void sweep(const FailingCase& minimal, const Occurrence& occurrence);
  TimeLimit limit_to_find(const Failure& failure) const;

  const HostOptions& options_;
  CaseRunner& runner_;
  SymptomTable& symptoms_;
  std::optional<size_t> only_variant_;
  bool sweeps_;  // not if the run is only to replay its cases, or to stop at its first finding
  std::deque<size_t> unswept_;
};

}  // namespace stridewise::suite

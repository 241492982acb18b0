// Turns failures into symptoms: confirms, shrinks and measures them.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "ci/command/executors/case_runner.h"
#include "ci/command/gate/symptom_table.h"
#include "ci/command/gate/triage_budget.h"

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
        may_hurry_(!options.update_baseline),
        sweeps_(options.update_baseline ||
                (!options.fail_fast && options.stages != std::vector{Stage::Replay})) {}

  // Files a failure under the symptom that it is, new or old, and gives that one's number. What a
  // new one's case does in other dtypes and variants, and with small changes, is filed too.
  // `history` is that of the worker in which it failed, if that is not the runner's.
  size_t file(const FailingCase& seen, const Occurrence& occurrence,
              const History* history = nullptr);

  // All that the case was not seen to pass in.
  Extent measure(const FailingCase& minimal);

  // For a symptom that was put into the symptoms directly: looks around it as file() would.
  void sweep_later(size_t number) { unswept_.push_back(number); }
  void sweep_all(const Occurrence& occurrence);

 private:
  struct Measured {
    Extent extent;               // with all that was not tried
    std::optional<Extent> seen;  // without that, if there is any
  };

  std::optional<size_t> file_one(const FailingCase& seen, const Occurrence& occurrence,
                                 const History* history);
  std::optional<size_t> file_alone(const FailingCase& seen, const Occurrence& occurrence);
  std::optional<size_t> file_confirmed(const FailingCase& failing, const Occurrence& occurrence);
  std::optional<size_t> file_sequence(const FailingCase& seen, Steps history,
                                      const Occurrence& occurrence);
  std::optional<FailingCase> confirmed(const FailingCase& seen);
  std::optional<FailingCase> repeated(const FailingCase& seen);
  FailingCase shrunk(const FailingCase& start, TimeLimit limit);
  Measured measure_within_budget(const FailingCase& minimal);
  RunResult run(const Case& call, size_t variant, TimeLimit limit);
  RunResult probe(const Case& call, size_t variant, TimeLimit limit);
  bool fails_readily(const Case& call, size_t variant, TimeLimit limit);
  bool is_hurried() const;
  Seconds longest_shrink() const;
  bool may_share_bug(size_t variant, size_t other) const;
  bool keeps_state(const Spec& spec) const;
  void sweep(const FailingCase& minimal, const Occurrence& occurrence);
  void sweep_unswept(const Occurrence& occurrence);
  TimeLimit limit_to_find(const Failure& failure) const;

  const HostOptions& options_;
  CaseRunner& runner_;
  SymptomTable& symptoms_;
  std::optional<size_t> only_variant_;
  bool may_hurry_;
  Seconds spent_{};
  int64_t added_ = 0;  // symptoms, beside those that a baseline gave
  bool sweeps_;  // not if the run is only to replay its cases, or to stop at its first finding
  std::deque<size_t> unswept_;
  TriageBudget budget_;
  Placement placement_ = Placement::AtEnd;  // of a case that is too large to be run at both
  std::set<const Spec*> stateful_;          // whose probes were seen to depend on earlier ones
  std::map<std::pair<const Spec*, Kind>, int> vain_searches_;
  Seconds search_time_{};
  int hangs_ = 0;  // among the probes for the failure in hand
};

}  // namespace stridewise::suite

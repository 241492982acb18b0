// The inside of a stage's worker: judges cases, counts them, and leaves when one needs triage.
#pragma once

#include "ci/command/executors/symbolizer.h"
#include "ci/command/gate/skip_policy.h"
#include "ci/command/gate/time_shares.h"
#include "properties/laws/trial.h"

namespace stridewise::suite {

// How long a stage goes on. It ends when both its floors and one of its limits are reached.
struct Allowance {
  int64_t floor_cases = 0;
  int64_t floor_items = 0;
  Clock::time_point deadline = Clock::time_point::max();
  int64_t most_cases = INT64_MAX;

  // Past one of these, the survey runs only the cases that reach something new.
  std::optional<Seconds> survey_time;                       // of all workers together
  Clock::time_point survey_end = Clock::time_point::max();  // which counts triage too
  int64_t survey_draws = INT64_MAX;                         // of each operator
};

// What the supervisor and the workers of a run have in common.
struct Run {
  const GateOptions& options;
  const Contract& contract;
  const std::vector<const Spec*>& specs;
  std::optional<size_t> variant;
  Counters& counters;
  SymptomTable& symptoms;
  SkipPolicy& skip_policy;
  Symbolizer& symbolizer;
  const Model* model = nullptr;  // with the calls that this run makes
};

// A worker leaves with one of these notes, or with that of some failures.
constexpr std::string_view kFinishedNote = "finished";
constexpr std::string_view kStaleNote = "stale";

class StageWorker : public Subject {
 public:
  struct Judged {
    bool ran = false;
    bool accepted = false;
    bool failed = false;
    FeatureSet classes;
  };

  StageWorker(const Run& run, Stage stage, Allowance allowance, Worker& worker);

  const Run& run() const { return run_; }
  const Contract& contract() const override { return run_.contract; }

  // Ends the worker if the stage's allowance is used up, or if it should restart to learn more.
  void leave_if_due() const;

  // Takes the next item of the stage, which no other worker will take; nor another shard, if the
  // stage is shared out.
  int64_t claim();

  // Whether an operator should sit out its turn, so that others get their part of a time budget.
  bool is_ahead(const Spec& spec);

  // Whether it has had its part of the survey, at this position of its cases.
  bool has_had_survey(const Spec& spec, int64_t position);

  // A search for a case found none. It uses up as much of the allowance as a case.
  void pass_over(const Spec& spec);

  // Whether a case would reach a rule or a class of input for the first time, or is in a dtype
  // whose elements have told too little so far.
  bool reaches_something_new(const Case& call, const Expectation& expectation) const;

  // Frees all its buffers, by way of a new worker.
  [[noreturn]] void restart() const { worker_.leave(kStaleNote); }

  // `call` must have its outs. These return only if it passed, or failed in a known way.
  Judged judge(const Case& call, const Expectation& expectation, Plan::Breadth breadth,
               std::optional<size_t> only_variant = std::nullopt);
  bool judge(const Case& call) override;
  bool judge_twice(const Case& call) override;
  bool judge(const Case& call, const Contents& inputs, Contents& results) override;

  // The case is a fuzzer's seed. It uses up none of the allowance unless it ends the worker, since
  // the next one has to read all the seeds again.
  Judged judge_seed(const Case& call, const Expectation& expectation);

  // What was printed so far is no part of any call's last words.
  void discard_output() const { worker_.recent_output(); }

  void set_origin(std::string_view origin) { worker_.mailbox().origin.set(origin); }

 private:
  Judged judge_with(const Case& call, const Expectation& expectation, Plan plan);
  void count_not_sent(const Case& call, const Expectation& expectation, Objection objection);
  TimeLimit limit_for(const Profile& profile) const;
  bool reaches_something_new(const Profile& profile, const FeatureSet& classes) const;
  void count_reach(const Profile& profile, const FeatureSet& classes, int64_t step);
  void count_answer(size_t variant, StridewiseAnswer answer, const char* path);
  void count_outcome(const Case& call, const Profile& profile, const Outcome& outcome,
                     Judged& judged);
  void deal_with(const Case& call, const Profile& profile, std::vector<Failure> failures);
  bool is_too_slow(const Case& call, const Plan& plan);
  std::optional<size_t> known_symptom(const Case& call, const Profile& profile,
                                      const Failure& failure);
  std::optional<size_t> explain_by_shrinking(const FailingCase& seen);

  const Run& run_;
  Stage stage_;
  Allowance allowance_;
  Worker& worker_;
  int64_t generation_;
  HostedTarget target_;
  TimeShares shares_{run_.counters, run_.specs, stage_};
  std::string text_;
  std::optional<Pace::Size> paced_size_;  // of the case that is running
  bool has_elements_ = false;             // the case in hand, if it is valid
  bool heard_unsupported_ = false;        // in any variant, of the case in hand
};

}  // namespace stridewise::suite

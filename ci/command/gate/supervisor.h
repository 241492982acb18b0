// Keeps the workers of one stage going, whatever the target does to them.
#pragma once

#include <deque>

#include "ci/command/gate/replay.h"
#include "ci/command/gate/stages.h"
#include "ci/command/gate/triage.h"

namespace stridewise::suite {

class Supervisor {
 public:
  Supervisor(const Run& run, WorkerPool& pool, CaseRunner& runner, Triage& triage,
             Clock::time_point start, std::function<bool()> has_failed);

  // Whether the run was interrupted, or `has_failed` says that there is no need to go on.
  bool must_stop() const { return was_interrupted() || has_failed_(); }

  // Shows progress on standard error, and calls `meanwhile` every few milliseconds.
  void run_stage(Stage stage, Allowance allowance, const std::string& fuzzing_folder,
                 const std::function<void()>& meanwhile);

  // Why workers ended other than through a case, so that the run proves too little.
  const std::vector<std::string>& gaps() const { return gaps_; }

 private:
  struct Job {
    Job(Worker& its_worker, size_t operators) : worker(its_worker), enumeration(operators) {}

    Worker& worker;
    Shared<ReplayCursor> cursor;
    SharedArray<EnumerationCursor> enumeration;
    bool finished = false;
  };

  void turn_to(const Job& job);
  void start(Job& job);
  void take_over(Job& job);
  bool is_after_effect(const Job& job, const FailingCase& seen);
  void give_up(Job& job, const Failure& failure);
  size_t handle_failure(const FailingCase& seen, const Occurrence& occurrence, bool is_due,
                        const History* history = nullptr);
  void judge_other_variants(const FailingCase& seen, const Occurrence& occurrence);
  void show_progress(bool last);
  double seconds() const { return Seconds(Clock::now() - start_).count(); }

  const Run& run_;
  WorkerPool& pool_;
  CaseRunner& runner_;
  Triage& triage_;
  Clock::time_point start_;
  std::function<bool()> has_failed_;
  std::deque<Job> jobs_;

  Stage stage_ = Stage::Survey;
  Allowance allowance_;
  std::string fuzzing_folder_;
  double shown_seconds_ = 0;
  std::vector<std::string> gaps_;
};

}  // namespace stridewise::suite

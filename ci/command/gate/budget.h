// Shares a run's budget, of time or of cases, among its stages.
#pragma once

#include "ci/command/gate/stage_worker.h"

namespace stridewise::suite {

class Budget {
 public:
  Budget(const Run& run, Clock::time_point start);

  // For a stage that is about to start.
  Allowance allowance_for(Stage stage) const;

  // Notes what a stage that has just ended used.
  void finish(Stage stage);

 private:
  static Clock::time_point from_now(Seconds span) {
    return Clock::now() + std::chrono::duration_cast<Clock::duration>(span);
  }
  Allowance survey_allowance() const;

  const Run& run_;
  Clock::time_point deadline_;
  int64_t cases_run_ = 0;
};

}  // namespace stridewise::suite

// Keeps the workers of one stage going, whatever the target does to them.
#pragma once

#include <deque>

#include "ci/gate/stages.h"
#include "ci/gate/triage.h"

namespace stridewise::suite {

// The suite itself could not go on, so the run proves nothing.
class SuiteError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Supervisor {
 public:
  Supervisor(const Run& run, Crew& crew, Triage& triage, Clock::time_point start);

  // Shows progress on standard error. Throws SuiteError.
  void run_stage(Stage stage, Allowance allowance, const std::string& fuzzing_folder);

 private:
  struct Job {
    explicit Job(Worker& hired) : worker(hired) {}

    Worker& worker;
    Shared<Cursor> cursor;
    bool finished = false;
  };

  void start(Job& job);
  void take_over(Job& job);
  void handle_failure(const FailingCase& seen, const Sighting& sighting);
  void show_progress(bool last);
  double seconds() const { return Seconds(Clock::now() - start_).count(); }

  const Run& run_;
  Crew& crew_;
  Triage& triage_;
  Clock::time_point start_;
  std::deque<Job> jobs_;

  Stage stage_ = Stage::Survey;
  Allowance allowance_;
  std::string fuzzing_folder_;
  double shown_seconds_ = 0;
};

}  // namespace stridewise::suite

// Runs single cases and sequences in a worker that is replaced whenever it dies.
#pragma once

#include "ci/command/executors/hosted_target.h"
#include "ci/command/executors/symbolizer.h"

namespace stridewise::suite {

struct RunResult {
  bool was_judged = false;  // not if it is too large or no fair test, or if the user interrupts
  std::vector<Failure> failures;
  bool was_accepted = false;

  // The first failure that is like `wanted`, or else nothing.
  std::optional<Failure> like(const Failure& wanted) const;
};

struct SequenceResult : RunResult {  // of the step at which it ended
  size_t position = 0;
  std::optional<Failure> wanted;
  int64_t other_failures = 0;  // how many steps before that one failed
};

class CaseRunner {
 public:
  // No worker that has run so large a case is used again, or keeps its buffers.
  static constexpr Wide kLeastBytesRunAlone = 16 << 20;

  using IsWanted = std::function<bool(const Case& call, const Failure& failure, bool is_last)>;

  CaseRunner(const HostOptions& options, const Contract& contract, WorkerPool& pool,
             Symbolizer& symbolizer)
      : options_(options),
        contract_(contract),
        pool_(pool),
        symbolizer_(symbolizer),
        worker_(&pool.add()),
        spare_(&pool.add()) {}

  // Runs a case that has its outs in one variant, at both placements.
  RunResult run(const Case& call, size_t variant, TimeLimit limit) {
    return run_by({.only_variant = variant}, call, limit);
  }

  // The same, as the first call of a new process.
  RunResult run_afresh(const Case& call, size_t variant, TimeLimit limit) {
    stop();
    return run(call, variant, limit);
  }

  RunResult run_by(const Plan& plan, const Case& call, TimeLimit limit);

  // Runs the steps in a new process, until one fails as is wanted or ends the process. After
  // `longest` no further step starts, and nothing was judged.
  SequenceResult run_sequence(const Steps& steps, TimeLimit last_limit, Seconds longest,
                              const IsWanted& is_wanted);

  // The next case is the first of a new process.
  void stop();

  // Of the process that ran the last case.
  const History& history() const { return worker_->mailbox().history; }

  const HostOptions& options() const { return options_; }
  const Contract& contract() const { return contract_; }

 private:
  // What the worker and its parent tell each other, beside the mailbox.
  struct Notes {
    Plan plan;
    bool was_accepted = false;
    size_t position = 0;
    int64_t other_failures = 0;
  };

  void start(Worker& worker);
  void get_ready();
  void prepare_spare();
  [[noreturn]] void serve(Worker& worker);
  [[noreturn]] void take_steps(const Steps& steps, TimeLimit last_limit, Seconds longest,
                               const IsWanted& is_wanted);

  const HostOptions& options_;
  const Contract& contract_;
  WorkerPool& pool_;
  Symbolizer& symbolizer_;
  Worker* worker_;
  bool is_ready_ = false;  // whether that one awaits a case

  // It loads the target meanwhile, so that a fresh process seldom has to be waited for.
  Worker* spare_;
  bool has_spare_ = false;
  bool spare_restarts_after_signal_ = false;  // as things stood when it was started
  int64_t processes_used_ = 0;

  Shared<Notes> notes_;
};

}  // namespace stridewise::suite

// A target as a worker runs it, with the worker's mailbox always telling what it is doing.
#pragma once

#include "ci/command/executors/worker.h"
#include "oracles/judge/checker.h"

namespace stridewise::suite {

struct HostOptions {
  const Registry& registry;
  std::string target_path;
  ServerStarter start_server;                // empty if the target is a shared library
  const Declaration* declaration = nullptr;  // if the target need not be asked for it
  bool valid_only = false;     // as if the target declared STRIDEWISE_VALID_CALLS_ONLY
  int64_t shapes = 0;          // for Declaration::shapes
  double timeout_seconds = 1;  // for a small case
  int64_t memory_limit_bytes = int64_t{2048} << 20;
  int64_t max_case_bytes = kDefaultMaxCaseBytes;
  uint64_t seed = 0;
};

// How long a small call may take.
struct TimeLimit {
  double seconds = 0;

  // A call may be so much later because the target is setting itself up. It is then made again, and
  // must keep to the limit.
  double patience_seconds = 0;

  static TimeLimit patient(const HostOptions& options);
  static TimeLimit full(const HostOptions& options) { return {options.timeout_seconds}; }

  // Enough for a sound call. It is used only where a hang is already known. A server may be far
  // away or emulated, which only the user's limit tells.
  static TimeLimit quick(const HostOptions& options) {
    if (options.start_server) return {options.timeout_seconds / 4};
    return {std::min(options.timeout_seconds, 0.02)};
  }
};

// Tells the mailbox of the case that is about to run, and so of its limits on time and memory.
void hand_over(const Case& call, std::string_view text, TimeLimit limit, Mailbox& mailbox);

// A call that is cut off may leave a lock held, so that the next one hangs. Once the supervisor has
// seen that and set this, each worker that it forks ends after such a call.
inline bool must_restart_after_signal = false;

// Asks a worker of its own what the target declares. Throws TargetError.
Declaration fetch_declaration(const HostOptions& options, WorkerPool& pool);

// For use in the child only.
class HostedTarget : private CallObserver {
 public:
  // Hears of each call that the target answers.
  using Listener = std::function<void(size_t variant, StridewiseAnswer answer, const char* path)>;

  HostedTarget(const HostOptions& options, const Contract& contract, Worker& worker,
               Listener listener = {});

  // As Checker::check(), for the case that has been handed over. Places in the target are left
  // to a Symbolizer.
  Outcome check(const Case& call, const Expectation& expectation, const Plan& plan);

  // For a listener to a server.
  Seconds last_call_time() const { return Clock::now() - entered_; }

 private:
  void entering(size_t variant) override;
  void left(Observation& observation) override;

  Worker& worker_;
  Mailbox& mailbox_;
  Listener listener_;
  Clock::time_point entered_;
  std::unique_ptr<Executor> executor_;
  Checker checker_;
};

}  // namespace stridewise::suite

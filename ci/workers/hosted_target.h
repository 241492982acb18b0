// A target loaded inside a worker, with the worker's mailbox always telling what it is doing.
#pragma once

#include "ci/workers/worker.h"
#include "oracles/judge/judge.h"

namespace stridewise::suite {

struct HostOptions {
  std::string target_path;
  double timeout_seconds = 1;  // for a small case
  int64_t memory_limit_bytes = int64_t{2048} << 20;
  int64_t max_case_bytes = kDefaultMaxCaseBytes;
  bool all_elements = false;
  uint64_t seed = 0;
};

// Enough for a sound call of a small case. It is used only where a hang is already known.
constexpr double kShortTimeoutSeconds = 0.02;

// Tells the mailbox of the case that is about to run, and so of its limits on time and memory.
void hand_over(const Case& call, std::string_view text, double timeout_seconds,
               const HostOptions& options, Mailbox& mailbox);

// A call that is cut off may leave a lock held, so that the next one hangs. Once the supervisor has
// seen that and set this, each worker that it forks ends after such a call.
inline bool must_restart_after_signal = false;

// Asks a worker of its own what the target declares. Throws TargetError.
Declaration fetch_declaration(const std::string& target_path, Crew& crew);

// For use in the child only.
class HostedTarget : private CallObserver {
 public:
  // Hears of each call that the target answers.
  using Listener = std::function<void(size_t variant, StridewiseAnswer answer, const char* path)>;

  HostedTarget(const HostOptions& options, const Contract& contract, Mailbox& mailbox,
               Listener listener = {});

  Judge& judge() { return judge_; }

 private:
  void entering(size_t variant) override;
  void left(const StridewiseCall& call, std::optional<StridewiseAnswer> answer) override;

  Mailbox& mailbox_;
  Listener listener_;
  Judge judge_;
};

}  // namespace stridewise::suite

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

  // The limit for a worker, which also holds a case's tensors and a copy of its inputs.
  int64_t worker_memory_bytes() const {
    return memory_limit_bytes + (all_elements ? 28 : 3) * max_case_bytes;
  }
};

// Enough for a sound call of a small case. It is used only where a hang is already known.
constexpr double kShortTimeoutSeconds = 0.02;

// `timeout_seconds`, and more for large tensors.
double time_limit(const Case& call, double timeout_seconds);

// Asks a worker of its own what the target declares. Throws TargetError.
Declaration fetch_declaration(const std::string& target_path, Crew& crew);

// For use in the child only.
class HostedTarget : private CallObserver {
 public:
  using PathListener = std::function<void(size_t variant, std::string_view path)>;

  HostedTarget(const HostOptions& options, const Contract& contract, Mailbox& mailbox,
               PathListener on_path = {});

  Judge& judge() { return judge_; }

 private:
  void entering(size_t variant) override;
  void left(size_t variant, const char* path) override;

  Mailbox& mailbox_;
  PathListener on_path_;
  Judge judge_;
};

}  // namespace stridewise::suite

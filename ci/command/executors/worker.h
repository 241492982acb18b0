// A supervised child process, which may do anything at all without taking its parent along.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "ci/command/executors/history.h"
#include "ci/command/executors/server_process.h"
#include "ci/command/executors/shared.h"

namespace stridewise::suite {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr size_t kRecentOutputBytes = size_t{1} << 14;  // room for a sanitizer's report

// Only a server that is at rest can be lent to another worker.
enum class ServerState { AtRest, InExchange, Gone };

// What a worker keeps where its parent can read it, even after its death.
struct Mailbox {
  // Odd while foreign code has control. The parent times each odd value against `limit_seconds`.
  std::atomic<uint64_t> pulse;
  std::atomic<double> limit_seconds;
  std::atomic<double> patience_seconds;  // how long past that a call may go on, only to be late
  std::atomic<bool> was_late;
  std::atomic<bool> is_repeating;  // a call that was late, and now has the limit and no more
  std::atomic<size_t> variant;
  std::atomic<bool>
      runs_every_variant;              // from the first, so a death leaves the later ones unjudged
  std::atomic<int64_t> suite_bytes;    // memory that is not charged to the target
  std::atomic<bool> call_was_cut_off;  // by a signal or an exception, at some time in its life

  std::atomic<ServerState> server_state;

  // Only leave() sets this, so that a target's exit(0) is not taken for an orderly end.
  std::atomic<bool> left_in_order;

  SharedText<size_t{1} << 20> case_text;
  SharedText<size_t{1} << 12> origin;  // the file and line of a replayed case
  SharedText<size_t{1} << 20> note;
  SharedText<kRecentOutputBytes> output;  // the parent's answer to recent_output()
  History history;
};

struct Ending {
  enum Cause { Left, Exited, Signalled, TimedOut, OutOfMemory };

  Cause cause;
  int number = 0;  // the exit status or the signal
  bool in_foreign_code = false;
};

class Worker {
 public:
  // `set_up` is the longest that the target has been seen to take over a call that it then repeated
  // in time. Every call of every worker may take that much longer. With `servers`, it holds one of
  // them while it runs, whose output, time, memory and end count as its own.
  Worker(Seconds& set_up, ServerPool* servers) : servers_(servers), set_up_(set_up) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  // Forks. The parent has never loaded a target and has no threads, so the child starts clean.
  // `body` returns the note that the child leaves with.
  void start(const std::function<std::string()>& body);

  // Kills it, and all that it started.
  void stop();

  // The same, without waiting until it is gone.
  void kill() const;

  bool is_running() const { return pid_ != 0; }
  const std::optional<Ending>& ending() const { return ending_; }
  Mailbox& mailbox() const { return *mailbox_; }

  // The end of what it has printed since the last call.
  std::string take_output();

  // Each side rings the other when the mailbox holds something for it.
  void ring() const;
  bool take_ring() { return std::exchange(rang_, false); }

  // For the child.
  const ServerProcess* server() const { return server_.get(); }
  void await_ring() const;
  std::string_view recent_output() const;  // asks the parent for the end of take_output()
  [[noreturn]] void leave(std::string_view note) const;

 private:
  friend class WorkerPool;

  std::vector<pid_t> processes() const;
  void read_output(int fd);
  void read_pipes();
  void check(int64_t memory_limit_bytes);
  void end(Ending::Cause cause);
  bool is_overdue();

  Shared<Mailbox> mailbox_;
  ServerPool* servers_;
  std::unique_ptr<ServerProcess> server_;
  pid_t pid_ = 0;
  int output_fd_ = -1;
  int bell_fd_ = -1;
  bool rang_ = false;
  std::string output_;
  std::optional<Ending> ending_;

  uint64_t timed_pulse_ = 0;
  Seconds charged_{};
  Seconds longest_late_{};
  Seconds& set_up_;
  Seconds queued_{};
  Clock::time_point last_check_;
};

// All the workers of a run. They are watched together, so that waiting for one neglects no other.
class WorkerPool {
 public:
  // `start_server` is empty for a target that the workers load.
  explicit WorkerPool(int64_t memory_limit_bytes, const ServerStarter& start_server = {})
      : memory_limit_bytes_(memory_limit_bytes) {
    if (start_server) servers_ = std::make_unique<ServerPool>(start_server);
  }

  Worker& add() { return workers_.emplace_back(set_up_, servers_.get()); }

  // One that does not run the target.
  Worker& add_helper() { return workers_.emplace_back(set_up_, nullptr); }

  // Waits a few milliseconds at most for a worker to print, ring or end, and enforces the limits.
  void watch();

  // Watches until `worker` rings or ends, or the user interrupts. Returns whether it rang.
  bool await(Worker& worker);

 private:
  int64_t memory_limit_bytes_;
  Seconds set_up_{};
  std::unique_ptr<ServerPool> servers_;
  std::deque<Worker> workers_;
};

// From now on SIGINT, SIGTERM and SIGHUP only make was_interrupted() true. Under nohup, SIGHUP
// stays ignored.
void catch_interrupts();
bool was_interrupted();

}  // namespace stridewise::suite

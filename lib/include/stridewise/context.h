// What a kernel is given besides its arguments: a place to report failure, and the caller's
// threads.
#pragma once

#include <stridewise/error.h>
#include <stridewise/refusal.h>

#include <cstddef>
#include <optional>

namespace stridewise {

namespace internal {
struct Probe;
}

/// The caller's thread pool. The library starts no threads of its own.
struct ParallelFor {
  using Task = void (*)(void* argument, size_t index);

  /// Calls `task(argument, i)` once for each `i` below `count`, on any threads and in any order,
  /// and returns when all have returned.
  void (*run)(void* pool, Task task, void* argument, size_t count) = nullptr;
  void* pool = nullptr;
  /// How many tasks can run at once.
  size_t threads = 1;
};

/// Serves one call at a time. A failure stays until `clear_failure`; later calls still do their
/// work.
class KernelRuntimeContext {
 public:
  static constexpr size_t kMessageBytes = 256;

  KernelRuntimeContext() { message_[0] = '\0'; }
  explicit KernelRuntimeContext(ParallelFor parallel_for) : KernelRuntimeContext() {
    parallel_for_ = parallel_for;
  }

  /// The latest failure, or `Error::Ok` if there has been none.
  Error failure_state() const { return failure_state_; }
  /// Names the argument, its value and the rule behind the latest failure; otherwise empty.
  const char* failure_message() const { return message_; }
  /// The same for a program to read, if the latest failure is a kernel's refusal.
  const std::optional<Refusal>& refusal() const { return refusal_; }

  /// Records a failure. The message is copied, and cut to fit.
  void fail(Error error, const char* message = "") {
    failure_state_ = error;
    refusal_.reset();
    size_t length = 0;
    for (; length + 1 < kMessageBytes && message[length] != '\0'; ++length) {
      message_[length] = message[length];
    }
    message_[length] = '\0';
  }
  /// Records `InvalidArgument`. The name in `refusal` must outlive the context, as a literal does.
  void refuse(const Refusal& refusal, const char* message) {
    fail(Error::InvalidArgument, message);
    refusal_ = refusal;
  }
  void clear_failure() { fail(Error::Ok); }

  const ParallelFor& parallel_for() const { return parallel_for_; }
  void set_parallel_for(ParallelFor parallel_for) { parallel_for_ = parallel_for; }

  /// For the library's own verification, which steers and observes the copy engine.
  internal::Probe* probe() const { return probe_; }
  void set_probe(internal::Probe* probe) { probe_ = probe; }

 private:
  Error failure_state_ = Error::Ok;
  ParallelFor parallel_for_;
  internal::Probe* probe_ = nullptr;
  std::optional<Refusal> refusal_;
  char message_[kMessageBytes];
};

}  // namespace stridewise

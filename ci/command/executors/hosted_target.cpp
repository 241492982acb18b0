#include "ci/command/executors/hosted_target.h"

#include "ci/command/executors/death.h"
#include "ci/command/executors/instrumentation.h"
#include "ci/command/executors/loading.h"
#include "ci/command/executors/messages.h"
#include "ci/command/executors/server_executor.h"
#include "ci/command/executors/undefined_behavior.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/target/library_executor.h"
#include "oracles/target/protected_call.h"

namespace stridewise::suite {
namespace {

// A formula may hold each element of a row as an interval, and as much again.
constexpr int64_t kIntervalBytesPerByte = 2 * sizeof(Interval);

// How many times its limit a call may take while the target sets itself up.
constexpr double kPatience = 10;

// What a comparison takes at most, beside the tensors.
constexpr int64_t kComparisonBytes = int64_t{96} << 20;

// Far below the speed of a naive kernel under sanitizers.
constexpr double kSlowestBytesPerSecond = 2e6;

// The same for the products of a convolution, which may be far more than its bytes.
constexpr double kSlowestStepsPerSecond = 5e6;

double seconds_for(const Case& call) {
  constexpr Wide kSmallBytes = 64 << 10;
  const Wide bytes = call.bytes();
  const Wide steps = call.spec->computes && bytes > kSmallBytes ? expect_of_inputs(call).steps : 0;
  return static_cast<double>(bytes) / kSlowestBytesPerSecond +
         static_cast<double>(std::min<Wide>(steps, Wide{1} << 32)) / kSlowestStepsPerSecond;
}

Declaration declaration_of_library(const std::string& path, Mailbox& mailbox) {
  return watch_loading(mailbox, [&] {
    const std::vector<std::string> own_libraries = loaded_libraries();
    Declaration declaration = read_declaration(load_target(path));
    read_source_files(path, declaration);
    declaration.instrumentation = instrumentation_since(own_libraries);
    return declaration;
  });
}

std::unique_ptr<Executor> executor_for(const HostOptions& options, const Contract& contract,
                                       Worker& worker, CallObserver& observer) {
  if (worker.server() != nullptr) {
    return std::make_unique<ServerExecutor>(worker, options.target_path, contract, observer);
  }
  const FloatMode own_mode = FloatMode::current();
  const StridewiseTarget* target =
      watch_loading(worker.mailbox(), [&] { return load_target(options.target_path); });
  const FloatMode its_mode = FloatMode::current();
  LibraryOptions library{must_restart_after_signal, &observer};
  if (own_mode.restore()) library.target_mode = its_mode;
  recover_from_signals();
  return std::make_unique<LibraryExecutor>(*target, contract, library);
}

}  // namespace

TimeLimit TimeLimit::patient(const HostOptions& options) {
  return {options.timeout_seconds,
          std::min((kPatience - 1) * options.timeout_seconds, kLoadSeconds)};
}

void hand_over(const Case& call, std::string_view text, TimeLimit limit, Mailbox& mailbox) {
  const int64_t bytes = wrapped(call.bytes());
  mailbox.case_text.set(text);
  mailbox.limit_seconds = limit.seconds + seconds_for(call);
  mailbox.patience_seconds = limit.patience_seconds;
  // The judge keeps its buffers, a copy of the inputs, and a record of what it compares.
  const int64_t judge_bytes =
      4 * bytes + (call.spec->computes ? kIntervalBytesPerByte * bytes
                                       : std::min(50 * bytes, kComparisonBytes));
  mailbox.suite_bytes = std::max(mailbox.suite_bytes.load(), judge_bytes);
}

namespace {

Declaration ask_for_declaration(const HostOptions& options, WorkerPool& pool) {
  constexpr std::string_view kError = "error:";
  Worker& worker = pool.add();
  worker.start([&] {
    try {
      return to_message(worker.server() != nullptr
                            ? declaration_of_server(worker)
                            : declaration_of_library(options.target_path, worker.mailbox()));
    } catch (const TargetError& error) {
      return std::string(kError) + error.what();
    }
  });
  pool.await(worker);
  if (!worker.ending()) throw TargetError("interrupted while loading the target");
  if (worker.ending()->cause == Ending::Left) {
    const std::string_view note = worker.mailbox().note.get();
    if (note.starts_with(kError)) throw TargetError(std::string(note.substr(kError.size())));
    return declaration_from_message(note);
  }
  const Failure failure = failure_of(worker);
  if (options.start_server) {
    throw TargetError("the target " + failure.message +
                      " as it started; is it linked with the server, and can this machine or the "
                      "runner start it?\n" +
                      failure.log);
  }
  if (failure.log.find("ASan runtime") != std::string::npos) {
    throw TargetError(
        "the target brings an ASan runtime of its own, as g++'s -fsanitize=address does, and it "
        "clashes with the suite's; build the target with the options of `stridewise flags --gcc`");
  }
  throw TargetError("the target " + failure.message + " while it was being loaded\n" + failure.log);
}

}  // namespace

Declaration fetch_declaration(const HostOptions& options, WorkerPool& pool) {
  Declaration declaration =
      options.declaration != nullptr ? *options.declaration : ask_for_declaration(options, pool);
  declaration.shapes = options.shapes;
  if (!options.valid_only) return declaration;
  declaration.promises |= STRIDEWISE_VALID_CALLS_ONLY;
  for (Declaration& part : declaration.parts) part.promises |= STRIDEWISE_VALID_CALLS_ONLY;
  return declaration;
}

HostedTarget::HostedTarget(const HostOptions& options, const Contract& contract, Worker& worker,
                           Listener listener)
    : worker_(worker),
      mailbox_(worker.mailbox()),
      listener_(std::move(listener)),
      executor_(executor_for(options, contract, worker, *this)),
      checker_(contract, *executor_) {}

Outcome HostedTarget::check(const Case& call, const Expectation& expectation, const Plan& plan) {
  mailbox_.history.add(*call.spec, mailbox_.case_text.get(), plan);
  Outcome outcome = checker_.check(call, expectation, plan);
  if (mailbox_.was_late) {
    mailbox_.is_repeating = true;
    if (outcome.failures.empty()) outcome = checker_.check(call, expectation, plan);
    mailbox_.was_late = mailbox_.is_repeating = false;
  }
  return outcome;
}

void HostedTarget::entering(size_t variant) {
  mailbox_.variant.store(variant, std::memory_order_relaxed);
  collect_undefined_behavior();
  if (worker_.server() != nullptr) entered_ = Clock::now();
  ++mailbox_.pulse;
}

void HostedTarget::left(Observation& observation) {
  ++mailbox_.pulse;
  std::ranges::move(take_undefined_behavior(), std::back_inserter(observation.other_failures));
  if (observation.death) {
    mailbox_.call_was_cut_off = worker_.server() == nullptr;  // a server starts a new session
    add_output(*observation.death, worker_.recent_output());
  } else if (listener_) {
    listener_(mailbox_.variant, observation.answer, observation.path);
  }
}

}  // namespace stridewise::suite

#include "ci/command/executors/hosted_target.h"

#include "ci/command/executors/death.h"
#include "ci/command/executors/instrumentation.h"
#include "ci/command/executors/messages.h"
#include "ci/command/executors/undefined_behavior.h"
#include "oracles/target/protected_call.h"

namespace stridewise::suite {
namespace {

constexpr double kLoadSeconds = 30;

// How many times its limit a call may take while the target sets itself up.
constexpr double kPatience = 10;

// What a comparison takes at most, beside the tensors.
constexpr int64_t kComparisonBytes = int64_t{96} << 20;

// Far below the speed of a naive kernel under sanitizers.
constexpr double kSlowestBytesPerSecond = 2e6;

// Loading runs the target's own code, so it is timed like a call.
template <class Load>
auto watched(Mailbox& mailbox, Load load) {
  const double limit = mailbox.limit_seconds.exchange(kLoadSeconds);
  ++mailbox.pulse;
  auto loaded = load();
  ++mailbox.pulse;
  mailbox.limit_seconds = limit;
  return loaded;
}

}  // namespace

TimeLimit TimeLimit::patient(const HostOptions& options) {
  return {options.timeout_seconds,
          std::min((kPatience - 1) * options.timeout_seconds, kLoadSeconds)};
}

void hand_over(const Case& call, std::string_view text, TimeLimit limit, Mailbox& mailbox) {
  const int64_t bytes = wrapped(call.bytes());
  mailbox.case_text.set(text);
  mailbox.limit_seconds = limit.seconds + static_cast<double>(bytes) / kSlowestBytesPerSecond;
  mailbox.patience_seconds = limit.patience_seconds;
  // The judge keeps its buffers, a copy of the inputs, and a record of what it compares.
  const int64_t judge_bytes = 4 * bytes + std::min(50 * bytes, kComparisonBytes);
  mailbox.suite_bytes = std::max(mailbox.suite_bytes.load(), judge_bytes);
}

Declaration fetch_declaration(const HostOptions& options, WorkerPool& pool) {
  constexpr std::string_view kError = "error:";
  Worker& worker = pool.add();
  worker.start([&] {
    try {
      return to_message(watched(worker.mailbox(), [&] {
        const std::vector<std::string> own_libraries = loaded_libraries();
        Declaration declaration = read_declaration(load_target(options.target_path));
        read_source_files(options.target_path, declaration);
        if (options.valid_only) declaration.promises |= STRIDEWISE_VALID_CALLS_ONLY;
        declaration.instrumentation = instrumentation_since(own_libraries);
        return declaration;
      }));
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
  if (failure.log.find("ASan runtime") != std::string::npos) {
    throw TargetError(
        "the target brings an ASan runtime of its own, as g++'s -fsanitize=address does, and it "
        "clashes with the suite's; build the target with the options of `stridewise flags --gcc`");
  }
  throw TargetError("the target " + failure.message + " while it was being loaded\n" + failure.log);
}

HostedTarget::Loaded HostedTarget::load(const HostOptions& options, Mailbox& mailbox) {
  const FloatMode own_mode = FloatMode::current();
  const StridewiseTarget* target =
      watched(mailbox, [&] { return load_target(options.target_path); });
  const FloatMode its_mode = FloatMode::current();
  return {target, own_mode.restore() ? std::optional(its_mode) : std::nullopt};
}

HostedTarget::HostedTarget(const HostOptions& options, const Contract& contract, Worker& worker,
                           Listener listener)
    : HostedTarget(load(options, worker.mailbox()), contract, worker, std::move(listener)) {}

HostedTarget::HostedTarget(const Loaded& loaded, const Contract& contract, Worker& worker,
                           Listener listener)
    : worker_(worker),
      mailbox_(worker.mailbox()),
      listener_(std::move(listener)),
      executor_(*loaded.target, contract, {must_restart_after_signal, this, loaded.mode}),
      checker_(contract, executor_) {
  recover_from_signals();
}

Outcome HostedTarget::check(const Case& call, const Expectation& expectation, const Plan& plan) {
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
  ++mailbox_.pulse;
}

void HostedTarget::left(Observation& observation) {
  ++mailbox_.pulse;
  std::ranges::move(take_undefined_behavior(), std::back_inserter(observation.other_failures));
  if (observation.death) {
    mailbox_.call_was_cut_off = true;
    add_output(*observation.death, worker_.recent_output());
  } else if (listener_) {
    listener_(mailbox_.variant, observation.answer, observation.path);
  }
}

}  // namespace stridewise::suite

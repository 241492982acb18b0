#include "ci/workers/hosted_target.h"

#include "ci/workers/autopsy.h"
#include "ci/workers/notes.h"
#include "oracles/judge/protected_call.h"

namespace stridewise::suite {
namespace {

constexpr double kLoadSeconds = 30;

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

void hand_over(const Case& call, std::string_view text, double timeout_seconds,
               const HostOptions& options, Mailbox& mailbox) {
  const int64_t bytes = wrapped(call.bytes());
  mailbox.case_text.set(text);
  mailbox.limit_seconds = timeout_seconds + static_cast<double>(bytes) / kSlowestBytesPerSecond;
  // The judge keeps its buffers, a copy of the inputs, and a record for each element it compares.
  const int64_t judge_bytes = bytes * (options.all_elements ? 50 : 4);
  mailbox.suite_bytes = std::max(mailbox.suite_bytes.load(), judge_bytes);
}

Declaration fetch_declaration(const std::string& target_path, Crew& crew) {
  constexpr std::string_view kError = "error:";
  Worker& worker = crew.hire();
  worker.start([&] {
    try {
      return to_note(watched(worker.mailbox(), [&] {
        Declaration declaration = read_declaration(load_target(target_path));
        read_source_files(target_path, declaration);
        return declaration;
      }));
    } catch (const TargetError& error) {
      return std::string(kError) + error.what();
    }
  });
  crew.await(worker);
  if (!worker.ending()) throw TargetError("interrupted while loading the target");
  if (worker.ending()->cause == Ending::Left) {
    const std::string_view note = worker.mailbox().note.get();
    if (note.starts_with(kError)) throw TargetError(std::string(note.substr(kError.size())));
    return declaration_from_note(note);
  }
  const Failure failure = failure_of(worker);
  if (failure.log.find("ASan runtime") != std::string::npos) {
    throw TargetError(
        "the target brings an ASan runtime of its own, as g++'s -fsanitize=address does, and it "
        "clashes with the suite's; build the target with clang, or without sanitizers");
  }
  throw TargetError("the target " + failure.message + " while it was being loaded\n" + failure.log);
}

HostedTarget::HostedTarget(const HostOptions& options, const Contract& contract, Mailbox& mailbox,
                           Listener listener)
    : mailbox_(mailbox),
      listener_(std::move(listener)),
      judge_(*watched(mailbox, [&] { return load_target(options.target_path); }), contract,
             {options.all_elements, options.seed, must_restart_after_signal, this}) {
  recover_from_signals();
}

void HostedTarget::entering(size_t variant) {
  mailbox_.variant.store(variant, std::memory_order_relaxed);
  ++mailbox_.pulse;
}

void HostedTarget::left(const StridewiseCall& call, std::optional<StridewiseAnswer> answer) {
  ++mailbox_.pulse;
  if (!answer) mailbox_.call_was_cut_off = true;
  if (answer && listener_) listener_(mailbox_.variant, *answer, call.path);
}

}  // namespace stridewise::suite

#include "ci/command/executors/case_runner.h"

#include "ci/command/executors/death.h"
#include "ci/command/executors/messages.h"
#include "oracles/case/parse.h"
#include "oracles/case/print.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {

std::optional<Failure> RunResult::like(const Failure& wanted) const {
  const auto found =
      std::ranges::find_if(failures, [&](auto& each) { return each.is_like(wanted); });
  return found == failures.end() ? std::nullopt : std::optional(*found);
}

// The note is empty if the target called the case unsupported.
void CaseRunner::serve() {
  Mailbox& mailbox = worker_.mailbox();
  HostedTarget target(options_, contract_, worker_);
  for (;;) {
    worker_.ring();
    worker_.await_ring();
    const Case call = parse_printed(mailbox.case_text.get(), options_.registry);
    const Outcome outcome = target.check(call, expect(call), {.only_variant = mailbox.variant});
    const bool was_judged = outcome.answer != Outcome::Unsupported || !outcome.failures.empty();
    mailbox.note.set(was_judged ? to_message(outcome.failures) : "");
  }
}

RunResult CaseRunner::run(const Case& call, size_t variant, TimeLimit limit) {
  if (was_interrupted() || call.bytes() > options_.max_case_bytes ||
      contract_.objection(call, expect(call))) {
    return {};
  }
  if (!worker_.is_running()) {
    worker_.start([this]() -> std::string { serve(); });
    if (!pool_.await(worker_) && !was_interrupted()) {
      throw TargetError("the target " + failure_of(worker_).message + " while it was being loaded");
    }
  }
  Mailbox& mailbox = worker_.mailbox();
  hand_over(call, to_text(call), limit, mailbox);
  mailbox.variant = variant;
  worker_.take_output();
  worker_.ring();
  RunResult result{.was_judged = true};
  if (pool_.await(worker_)) {
    if (mailbox.note.get().empty()) return {};
    result.failures = failures_from_message(mailbox.note.get());
    if (std::ranges::any_of(result.failures, &Failure::costly)) worker_.stop();
  } else {
    if (!worker_.ending()) return {};
    result.failures = {failure_of(worker_)};
    if (result.failures.front().kind == Kind::Timeout && mailbox.call_was_cut_off) {
      result = run(call, variant, limit);
      if (!result.like({Kind::Timeout})) must_restart_after_signal = true;
    }
  }
  for (Failure& failure : result.failures) symbolizer_.locate(failure);
  return result;
}

}  // namespace stridewise::suite

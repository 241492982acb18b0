#include "ci/workers/prober.h"

#include "ci/workers/autopsy.h"
#include "ci/workers/notes.h"
#include "oracles/case/parse.h"
#include "oracles/case/print.h"
#include "oracles/expect/shared_rules.h"

namespace stridewise::suite {

void Prober::serve() {
  Mailbox& mailbox = worker_.mailbox();
  HostedTarget target(options_, contract_, mailbox);
  for (;;) {
    worker_.ring();
    worker_.await_ring();
    const Case call = parse_printed(mailbox.case_text.get());
    std::optional<size_t> variant = mailbox.variant.exchange(0);
    if (variant == kEveryVariant) variant.reset();
    const std::vector<Setting> settings = every_setting(contract_, call, variant);
    const Outcome outcome = target.judge().judge(call, expect(call), settings);
    mailbox.note.set(outcome.answer == Outcome::Unsupported ? "" : kPassed);
    if (outcome.failure) mailbox.note.set(to_note(*outcome.failure));
  }
}

std::optional<Failure> Prober::probe(const Case& call, std::optional<size_t> variant,
                                     double timeout_seconds) {
  was_judged_ = false;
  if (was_interrupted() || !contract_.objection(call, expect(call)).empty()) return std::nullopt;
  if (!worker_.is_running()) {
    worker_.start([this]() -> std::string { serve(); });
    if (!crew_.await(worker_) && !was_interrupted()) {
      throw TargetError("the target " + failure_of(worker_).message + " while it was being loaded");
    }
  }
  Mailbox& mailbox = worker_.mailbox();
  hand_over(call, to_text(call), timeout_seconds, options_, mailbox);
  mailbox.variant = variant.value_or(kEveryVariant);
  worker_.take_output();
  worker_.ring();
  if (!crew_.await(worker_)) {
    if (!worker_.ending()) return std::nullopt;
    Failure failure = failure_of(worker_);
    if (failure.variant == kEveryVariant) failure.variant = 0;
    if (failure.kind != Kind::Timeout || !mailbox.call_was_cut_off) return failure;
    std::optional<Failure> fresh = probe(call, variant, timeout_seconds);
    if (!fresh || fresh->family != Kind::Timeout) must_restart_after_signal = true;
    return fresh;
  }
  was_judged_ = mailbox.note.get() == kPassed;
  if (was_judged_ || mailbox.note.get().empty()) return std::nullopt;
  Failure failure = failure_from_note(mailbox.note.get());
  if (is_fatal(failure.kind)) failure.log = last_lines(worker_.take_output());
  if (failure.costly) refresh();
  return failure;
}

}  // namespace stridewise::suite

#include "ci/command/executors/case_runner.h"

#include "ci/command/executors/death.h"
#include "ci/command/executors/messages.h"
#include "oracles/case/parse.h"
#include "oracles/case/print.h"
#include "oracles/spec/inputs.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

// A run with few findings is not worth one more process.
constexpr int64_t kProcessesBeforeSpare = 16;

// It is empty if the target called the case unsupported.
std::string note_of(const Outcome& outcome) {
  const bool was_judged = outcome.answer != Outcome::Unsupported || !outcome.failures.empty();
  return was_judged ? to_message(outcome.failures) : "";
}

}  // namespace

std::optional<Failure> RunResult::like(const Failure& wanted) const {
  const auto found =
      std::ranges::find_if(failures, [&](auto& each) { return each.is_like(wanted); });
  return found == failures.end() ? std::nullopt : std::optional(*found);
}

void CaseRunner::serve(Worker& worker) {
  Mailbox& mailbox = worker.mailbox();
  HostedTarget target(options_, contract_, worker);
  for (;;) {
    worker.ring();
    worker.await_ring();
    const Case call = parse_printed(mailbox.case_text.get(), options_.registry);
    const Outcome outcome = target.check(call, expect(call), notes_->plan);
    notes_->was_accepted = outcome.answer == Outcome::Accepted;
    mailbox.note.set(note_of(outcome));
  }
}

void CaseRunner::start(Worker& worker) {
  worker.start([&]() -> std::string { serve(worker); });
}

void CaseRunner::stop() {
  is_ready_ = false;
  // A server is handed on only once its worker is gone.
  options_.start_server ? worker_->stop() : worker_->kill();
}

void CaseRunner::get_ready() {
  if (is_ready_ && worker_->is_running()) return;
  if (std::exchange(has_spare_, false) && spare_->is_running() &&
      spare_restarts_after_signal_ == must_restart_after_signal) {
    std::swap(worker_, spare_);
  } else {
    start(*worker_);
  }
  ++processes_used_;
  is_ready_ = pool_.await(*worker_);
  if (!is_ready_ && !was_interrupted())
    throw TargetError("the target " + failure_of(*worker_).message + " while it was being loaded");
}

// A server may be on a board that has room for only one.
void CaseRunner::prepare_spare() {
  if (has_spare_ || processes_used_ < kProcessesBeforeSpare || options_.start_server) return;
  start(*spare_);
  has_spare_ = true;
  spare_restarts_after_signal_ = must_restart_after_signal;
}

RunResult CaseRunner::run_by(const Plan& plan, const Case& call, TimeLimit limit) {
  if (was_interrupted() || call.bytes() > options_.max_case_bytes ||
      contract_.objection(call, expect(call), plan.only_variant)) {
    return {};
  }
  const bool runs_alone = call.bytes() >= kLeastBytesRunAlone;
  if (runs_alone) worker_->stop();
  get_ready();
  Mailbox& mailbox = worker_->mailbox();
  hand_over(call, to_text(call), limit, mailbox);
  mailbox.variant = plan.only_variant.value_or(0);
  notes_->plan = plan;
  worker_->take_output();
  worker_->ring();
  prepare_spare();
  RunResult result{.was_judged = true};
  if (pool_.await(*worker_)) {
    if (runs_alone) worker_->stop();
    if (mailbox.note.get().empty()) return {};
    result.failures = failures_from_message(mailbox.note.get());
    result.was_accepted = notes_->was_accepted;
    if (std::ranges::any_of(result.failures, &Failure::costly)) stop();
  } else {
    if (!worker_->ending()) return {};
    result.failures = {failure_of(*worker_)};
    if (result.failures.front().kind == Kind::Timeout && mailbox.call_was_cut_off) {
      result = run_by(plan, call, limit);
      if (!result.like({Kind::Timeout})) must_restart_after_signal = true;
    }
  }
  for (Failure& failure : result.failures) symbolizer_.locate(failure);
  return result;
}

void CaseRunner::take_steps(const Steps& steps, TimeLimit last_limit, Seconds longest,
                            const IsWanted& is_wanted) {
  HostedTarget target(options_, contract_, *worker_);
  Clock::time_point start = Clock::now();
  Contents inputs;
  for (size_t& position = notes_->position; Clock::now() - start < longest; ++position) {
    const Step& step = steps[position];
    const bool is_last = position + 1 == steps.size();
    const Case call = parse_printed(step.text, options_.registry);
    Plan plan = step.plan;
    // A law's contents may have shown what only a later pass shows.
    if (step.is_one_pass && !is_last) {
      fill_inputs(call, 0, inputs);
      plan.inputs = &inputs;
    }
    hand_over(call, step.text, is_last ? last_limit : TimeLimit::patient(options_),
              worker_->mailbox());
    const Outcome outcome = target.check(call, expect(call), plan);
    const auto is_it = [&](Failure failure) {
      symbolizer_.locate_as_known(failure);
      return is_wanted(call, failure, false);
    };
    if (is_last || outcome.is_costly || std::ranges::any_of(outcome.failures, is_it))
      worker_->leave(note_of(outcome));
    if (!outcome.failures.empty()) ++notes_->other_failures;
    if (position == 0) start = Clock::now();  // the target may have set itself up
  }
  worker_->leave("");
}

SequenceResult CaseRunner::run_sequence(const Steps& steps, TimeLimit last_limit, Seconds longest,
                                        const IsWanted& is_wanted) {
  if (was_interrupted()) return {};
  stop();
  *notes_ = {};
  worker_->start([&]() -> std::string { take_steps(steps, last_limit, longest, is_wanted); });
  pool_.await(*worker_);
  const std::optional<Ending> ending = worker_->ending();
  const std::string_view note = worker_->mailbox().note.get();
  if (!ending || (ending->cause == Ending::Left && note.empty())) {
    stop();
    return {};
  }
  SequenceResult result{{true, ending->cause == Ending::Left ? failures_from_message(note)
                                                             : std::vector{failure_of(*worker_)}},
                        notes_->position,
                        std::nullopt,
                        notes_->other_failures};
  const Case call = parse_printed(steps[result.position].text, options_.registry);
  for (Failure& failure : result.failures) {
    symbolizer_.locate(failure);
    if (!result.wanted && is_wanted(call, failure, result.position + 1 == steps.size()))
      result.wanted = failure;
  }
  return result;
}

}  // namespace stridewise::suite

#include "ci/command/gate/supervisor.h"

#include <fmt/format.h>
#include <unistd.h>

#include "ci/command/executors/death.h"
#include "ci/command/executors/messages.h"
#include "ci/command/gate/model_stage.h"
#include "ci/command/gate/progress.h"
#include "ci/command/gate/wording.h"
#include "oracles/case/parse.h"

namespace stridewise::suite {

Supervisor::Supervisor(const Run& run, WorkerPool& pool, CaseRunner& runner, Triage& triage,
                       Clock::time_point start, std::function<bool()> has_failed)
    : run_(run),
      pool_(pool),
      runner_(runner),
      triage_(triage),
      start_(start),
      has_failed_(std::move(has_failed)) {
  for (size_t i = 0; i < run.options.jobs; ++i)
    jobs_.emplace_back(pool.add(), run.counters.operators.size());
}

// The failures that follow are of this job's cases.
void Supervisor::turn_to(const Job& job) {
  run_.symptoms.set_stored_line(
      stage_ == Stage::Replay || stage_ == Stage::Model ? &job.cursor->in_hand : nullptr);
}

void Supervisor::start(Job& job) {
  turn_to(job);
  job.worker.mailbox().case_text.set("");
  job.worker.mailbox().origin.set("");
  job.worker.start([&] {
    StageWorker stage_worker(run_, stage_, allowance_, job.worker);
    if (stage_ == Stage::Model) run_model(stage_worker, job.cursor->in_hand);
    if (stage_ == Stage::Survey) run_survey(stage_worker);
    if (stage_ == Stage::Replay) run_replay(stage_worker, *job.cursor);
    if (stage_ == Stage::Enumeration) run_enumeration(stage_worker, job.enumeration.entries());
    if (stage_ == Stage::Properties) run_properties(stage_worker);
    if (stage_ == Stage::Limits) run_limits(stage_worker);
    if (stage_ == Stage::Large) run_large(stage_worker);
    if (stage_ == Stage::Fuzzing) run_fuzzing(stage_worker, fuzzing_folder_);
    // The target is not unloaded: its destructors are no part of any case.
    job.worker.leave(kFinishedNote);
    return "";
  });
}

void Supervisor::run_stage(Stage stage, Allowance allowance, const std::string& fuzzing_folder,
                           const std::function<void()>& meanwhile) {
  stage_ = stage;
  allowance_ = allowance;
  fuzzing_folder_ = fuzzing_folder;
  run_.counters.claimed = run_.counters.offered = run_.counters.run = 0;
  run_.counters.seeds_offered = run_.counters.seeds_run = 0;
  for (Counters::Operator& each : run_.counters.operators) each.spent_ns = 0;
  for (Job& job : jobs_) {
    *job.cursor = {};
    job.finished = stage == Stage::Large && &job != &jobs_.front();  // memory holds one such case
    if (!job.finished) start(job);
  }
  while (!std::ranges::all_of(jobs_, &Job::finished) && !must_stop()) {
    pool_.watch();
    for (Job& job : jobs_) {
      if (!job.finished && job.worker.ending() && !has_failed_()) take_over(job);
    }
    show_progress(false);
    meanwhile();
  }
  for (Job& job : jobs_) job.worker.stop();
  show_progress(true);
}

// Deals with whatever ended a worker, and starts its successor.
void Supervisor::take_over(Job& job) {
  turn_to(job);
  const Ending ending = job.worker.ending().value();
  const Mailbox& mailbox = job.worker.mailbox();
  const bool left = ending.cause == Ending::Left;
  job.finished = left && mailbox.note.get() == kFinishedNote;
  if (job.finished) return;
  if (left && mailbox.note.get() == kStaleNote) return start(job);

  std::vector<Failure> failures =
      left ? failures_from_message(mailbox.note.get()) : std::vector{failure_of(job.worker)};
  for (Failure& failure : failures) run_.symbolizer.locate(failure);
  const Failure& first = failures.front();
  if (mailbox.case_text.get().empty()) return give_up(job, first);
  const FailingCase seen{parse_printed(mailbox.case_text.get(), run_.contract.registry()), first};

  // Between calls a target can still leak, or fail on a thread of its own. A death there that shows
  // no trace of the target, and that the last case does not bring about again, may be the suite's.
  const bool is_unaccounted = !left && !ending.in_foreign_code && first.stack.empty() &&
                              ending.cause != Ending::OutOfMemory;
  if (is_unaccounted &&
      runner_.run_afresh(seen.call, first.variant, TimeLimit::full(run_.options.host))
          .failures.empty()) {
    return give_up(job, first);
  }

  const Occurrence occurrence{std::string(stage_name(stage_)), std::string(mailbox.origin.get()),
                              seconds()};
  if (!is_after_effect(job, seen)) {
    ++run_.counters.counts(*seen.call.spec, stage_).failed;
    // A worker that could have gone on has already seen that its failures are due.
    std::optional<size_t> number;
    for (size_t i = 0; i < failures.size(); ++i) {
      if (number && run_.symptoms.is_twin(*number, failures[i - 1], failures[i])) {
        run_.symptoms.count_hit(*number);
        continue;
      }
      number =
          handle_failure({seen.call, failures[i]}, occurrence, !first.costly, &mailbox.history);
    }
  }
  if (first.costly && mailbox.runs_every_variant) judge_other_variants(seen, occurrence);
  start(job);
}

// A death in one variant leaves the later ones unjudged, and takes along what the earlier ones did.
void Supervisor::judge_other_variants(const FailingCase& seen, const Occurrence& occurrence) {
  const HostOptions& host = run_.options.host;
  const TimeLimit limit = run_.symptoms.may_hang(Profile::of(seen.call)) ? TimeLimit::quick(host)
                                                                         : TimeLimit::patient(host);
  for (size_t variant = 0; variant < run_.symptoms.variant_names().size(); ++variant) {
    if (variant == seen.failure.variant) continue;
    for (const Failure& failure : runner_.run(seen.call, variant, limit).failures) {
      handle_failure({seen.call, failure}, occurrence, false);
    }
  }
}

void Supervisor::give_up(Job& job, const Failure& failure) {
  job.finished = true;
  const std::string gap = fmt::format("a worker of the {} stage {} outside any case:\n{}",
                                      stage_name(stage_), failure.message, failure.log);
  if (!contains(gaps_, gap)) gaps_.push_back(gap);
}

// Whether a hang came only of an earlier call that was cut off with a lock held.
bool Supervisor::is_after_effect(const Job& job, const FailingCase& seen) {
  if (seen.failure.kind != Kind::Timeout || !job.worker.mailbox().call_was_cut_off ||
      run_.symptoms.attribute(Profile::of(seen.call), seen.failure)) {
    return false;
  }
  const RunResult fresh =
      runner_.run_afresh(seen.call, seen.failure.variant, TimeLimit::quick(run_.options.host));
  if (fresh.like(seen.failure)) return false;
  must_restart_after_signal = true;
  ++run_.counters.generation;
  for (const Failure& failure : fresh.failures)
    handle_failure({seen.call, failure}, {std::string(stage_name(stage_)), "", seconds()}, false);
  return true;
}

size_t Supervisor::handle_failure(const FailingCase& seen, const Occurrence& occurrence,
                                  bool is_due, const History* history) {
  SymptomTable& symptoms = run_.symptoms;
  const std::optional<SymptomTable::Attribution> attribution =
      symptoms.attribute(Profile::of(seen.call), seen.failure);
  const bool is_settled =
      attribution && (!attribution->sort || (!is_due && !symptoms.is_due(attribution, stage_)));
  const size_t number = is_settled ? attribution->number : triage_.file(seen, occurrence, history);
  symptoms.count_hit(number);
  if (seen.failure.costly) run_.skip_policy.count_death(number, seen.call);
  return number;
}

void Supervisor::show_progress(bool last) {
  if (run_.options.quiet) return;
  static const bool kIsTerminal = isatty(STDERR_FILENO) != 0;
  if (!last && seconds() - shown_seconds_ < (kIsTerminal ? 0.25 : 10)) return;
  shown_seconds_ = seconds();
  tell("{}[{:5.1f} s] {}: {}, {}{}", kIsTerminal ? "\r\033[K" : "", seconds(), stage_name(stage_),
       count_of(run_.counters.run.load(), "case"),
       count_of(std::ranges::count(run_.symptoms.records(), false, &SymptomTable::Record::folded),
                "symptom"),
       last || !kIsTerminal ? "\n" : "");
}

}  // namespace stridewise::suite

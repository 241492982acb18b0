#include "ci/gate/supervisor.h"

#include <fmt/format.h>
#include <unistd.h>

#include "ci/gate/progress.h"
#include "ci/gate/wording.h"
#include "ci/workers/autopsy.h"
#include "ci/workers/notes.h"
#include "oracles/case/parse.h"

namespace stridewise::suite {

Supervisor::Supervisor(const Run& run, Crew& crew, Prober& prober, Triage& triage,
                       Clock::time_point start, std::function<bool()> has_failed)
    : run_(run),
      crew_(crew),
      prober_(prober),
      triage_(triage),
      start_(start),
      has_failed_(std::move(has_failed)) {
  for (size_t i = 0; i < run.options.jobs; ++i) jobs_.emplace_back(crew.hire());
}

void Supervisor::start(Job& job) {
  job.worker.mailbox().case_text.set("");
  job.worker.mailbox().origin.set("");
  job.worker.start([&] {
    Examiner examiner(run_, stage_, allowance_, job.worker);
    if (stage_ == Stage::Survey) run_survey(examiner);
    if (stage_ == Stage::Replay) run_replay(examiner, *job.cursor);
    if (stage_ == Stage::Enumeration) run_enumeration(examiner, *job.cursor);
    if (stage_ == Stage::Properties) run_properties(examiner);
    if (stage_ == Stage::Fuzzing) run_fuzzing(examiner, fuzzing_folder_);
    // The target is not unloaded: its destructors are no part of any case.
    job.worker.leave(kFinishedNote);
    return "";
  });
}

void Supervisor::run_stage(Stage stage, Allowance allowance, const std::string& fuzzing_folder) {
  stage_ = stage;
  allowance_ = allowance;
  fuzzing_folder_ = fuzzing_folder;
  run_.tally.claimed = run_.tally.offered = run_.tally.run = run_.tally.seeds = 0;
  for (Job& job : jobs_) {
    *job.cursor = {};
    job.finished = false;
    start(job);
  }
  while (!std::ranges::all_of(jobs_, &Job::finished) && !must_stop()) {
    crew_.watch();
    for (Job& job : jobs_) {
      if (!job.finished && job.worker.ending() && !has_failed_()) take_over(job);
    }
    show_progress(false);
  }
  for (Job& job : jobs_) job.worker.stop();
  show_progress(true);
}

// Deals with whatever ended a worker, and starts its successor.
void Supervisor::take_over(Job& job) {
  const Ending ending = job.worker.ending().value();
  const Mailbox& mailbox = job.worker.mailbox();
  const bool left = ending.cause == Ending::Left;
  job.finished = left && mailbox.note.get() == kFinishedNote;
  if (job.finished) return;
  if (left && mailbox.note.get() == kStaleNote) return start(job);

  const Failure failure = left ? failure_from_note(mailbox.note.get()) : failure_of(job.worker);
  if (mailbox.case_text.get().empty()) return give_up(job, failure);
  const FailingCase seen{parse_printed(mailbox.case_text.get()), failure};

  // Between calls a target can still leak, or fail on a thread of its own. A death there that shows
  // no trace of the target, and that the last case does not bring about again, may be the suite's.
  const bool is_unaccounted = !left && !ending.in_foreign_code && failure.stack.empty() &&
                              ending.cause != Ending::OutOfMemory;
  if (is_unaccounted && !triage_.run_fresh(seen.call, failure.variant))
    return give_up(job, failure);

  if (!is_after_effect(job, seen)) {
    ++run_.tally.counts(*seen.call.spec, stage_).failed;
    handle_failure(seen,
                   {std::string(stage_name(stage_)), std::string(mailbox.origin.get()), seconds()});
  }
  start(job);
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
      run_.ledger.explaining(Profile::of(seen.call), seen.failure)) {
    return false;
  }
  prober_.refresh();
  const auto fresh = prober_.probe(seen.call, seen.failure.variant, kShortTimeoutSeconds);
  if (fresh && fresh->family == Kind::Timeout) return false;
  must_restart_after_signal = true;
  ++run_.tally.generation;
  if (fresh) handle_failure({seen.call, *fresh}, {std::string(stage_name(stage_)), "", seconds()});
  return true;
}

void Supervisor::handle_failure(const FailingCase& seen, const Sighting& sighting) {
  Ledger& ledger = run_.ledger;
  const Profile profile = Profile::of(seen.call);
  std::optional<size_t> number = ledger.explaining(profile, seen.failure);
  // A worker that lived to report a failure has already seen that it is due.
  const bool is_due = !seen.failure.costly || stage_ == Stage::Replay ||
                      (!(number && ledger.lists_symptom(*number, seen.failure)) &&
                       ledger.is_due(profile, seen.failure));
  if (is_due) number = triage_.file(seen, sighting);
  if (!number) return;
  ledger.count_hit(*number);
  if (seen.failure.costly) ledger.count_costly_hit(*number, seen.call);
}

void Supervisor::show_progress(bool last) {
  if (run_.options.quiet) return;
  static const bool kIsTerminal = isatty(STDERR_FILENO) != 0;
  if (!last && seconds() - shown_seconds_ < (kIsTerminal ? 0.25 : 10)) return;
  shown_seconds_ = seconds();
  tell("{}[{:5.1f} s] {}: {}, {}{}", kIsTerminal ? "\r\033[K" : "", seconds(), stage_name(stage_),
       count_of(run_.tally.run.load(), "case"), count_of(run_.ledger.findings().size(), "finding"),
       last || !kIsTerminal ? "\n" : "");
}

}  // namespace stridewise::suite

#include "ci/gate/known.h"

#include "oracles/case/text.h"

namespace stridewise::suite {

void KnownFindings::try_each(const Run& run, Prober& prober, Triage& triage) {
  const Sighting sighting{.stage = "baseline"};
  for (Baseline::Entry& entry : entries_) {
    // One passing run says nothing of a flaky finding, nor one variant of the others.
    if (!contains(run.specs, entry.call.spec) ||
        entry.id == flaky_id(*entry.call.spec, entry.kind.value_or(Kind::Crash))) {
      continue;
    }
    const std::optional<Failure> failure = triage.run_fresh(entry.call, run.variant);
    if (was_interrupted()) return;
    if (!failure) {
      if (!run.variant && prober.was_judged()) passing_.push_back(&entry);
      continue;
    }
    const FailingCase seen{entry.call, *failure};
    const size_t number = Identity(seen).title() == entry.id ? triage.file_minimal(seen, sighting)
                                                             : triage.file(seen, sighting);
    if (entry.id.empty() && entry.kind.value_or(failure->kind) == failure->kind)
      entry.id = run.ledger.pin(number);
    if (failure->costly) run.ledger.count_costly_hit(number, entry.call);
  }
}

std::vector<Finding> KnownFindings::with_statuses(std::vector<Finding> findings) const {
  for (Finding& finding : findings) {
    const auto entry = std::ranges::find(entries_, finding.id, &Baseline::Entry::id);
    if (entry == entries_.end()) continue;
    finding.status = Status::Known;
    finding.reason = entry->reason;
  }
  for (const Baseline::Entry* entry : passing_) {
    if (std::ranges::count(findings, entry->id, &Finding::id) > 0) continue;
    findings.push_back({
        .id = entry->id.empty()
                  ? concat(entry->call.spec->name, ": line ", entry->first_line, " of the baseline")
                  : entry->id,
        .status = Status::Fixed,
        .symptoms = {{{entry->call, {entry->kind.value_or(Kind::Crash), "its case now passes"}}}},
        .reason = entry->reason,
        .stage = "baseline",
    });
  }
  return findings;
}

}  // namespace stridewise::suite

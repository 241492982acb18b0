#include "ci/command/gate/known.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ci/command/gate/excuses.h"
#include "ci/command/gate/grouping.h"
#include "ci/command/gate/model_stage.h"
#include "ci/command/gate/sequence_search.h"
#include "ci/command/gate/titles.h"
#include "ci/command/gate/wording.h"
#include "oracles/shrink/measure.h"

namespace stridewise::suite {
namespace {

int64_t cases_run(const Counters& counters, const Spec& spec) {
  int64_t cases = 0;
  for (const BasicCounts<Counter>& counts : counters.operators[spec.number].stages)
    cases += counts.accepted + counts.refused + counts.failed;
  return cases;
}

// The entry's case, and the same in each other dtype that the entry names, unless it is large.
std::vector<Case> cases_to_try(const Baseline::Entry& entry) {
  std::vector<Case> calls{entry.call};
  if (entry.call.bytes() >= CaseRunner::kLeastBytesRunAlone) return calls;
  for (const Dtype dtype : (entry.extent ? entry.extent->dtypes : DtypeSet()).list()) {
    std::optional<Case> other = in_dtype(entry.call, dtype);
    if (other && *other != entry.call) calls.push_back(std::move(*other));
  }
  return calls;
}

// Empty if the entry's case fails alone.
std::vector<Case> sequence_of(const Baseline::Entry& entry) {
  std::vector<Case> calls = entry.after.value_or(std::vector<Case>());
  if (entry.after) calls.push_back(entry.call);
  return calls;
}

bool is_too_large(const Baseline::Entry& entry, const HostOptions& host) {
  const auto exceeds = [&](const Case& call) { return call.bytes() > host.max_case_bytes; };
  return exceeds(entry.call) || (entry.after && std::ranges::any_of(*entry.after, exceeds));
}

bool takes_direct_call(const Run& run, const Profile& profile) {
  const uint32_t promises = run.contract.declaration().promises;
  return !run.options.host.start_server && (promises & STRIDEWISE_RETURNS_RESULTS) == 0 &&
         (profile.is_valid() || (promises & STRIDEWISE_ABORT_IS_REFUSAL) == 0) &&
         run.contract.spelling_of(*profile.spec) == profile.spec->schema.name;
}

Extent shared_part(Extent extent, const Extent& other) {
  extent.dtypes = extent.dtypes & other.dtypes;
  extent.mixed_with = extent.mixed_with & other.mixed_with;
  extent.max_rank = std::min(extent.max_rank, other.max_rank);
  std::erase_if(extent.variants, [&](const std::string& name) { return !other.has_variant(name); });
  return extent;
}

Finding fixed_finding(const Baseline::Entry& entry) {
  const Kind kind = entry.kind.value_or(Kind::Crash);
  const std::string id = !entry.id.empty() ? entry.id
                                           : concat(entry.call.schema->name, ": line ",
                                                    entry.first_line, " of the baseline");
  Finding finding{.id = id,
                  .title = id,
                  .status = Status::Fixed,
                  .symptoms = {{{entry.call, {kind, "its case now passes"}},
                                entry.severity.value_or(
                                    severity_of(kind, Profile::of(entry.call).is_valid()))}},
                  .reason = entry.reason,
                  .stage = "baseline"};
  finding.symptoms.front().sequence.calls = sequence_of(entry);
  return finding;
}

}  // namespace

KnownFindings::KnownFindings(const Baseline& baseline, const Run& run) : run_(run) {
  for (const Baseline::Entry& entry : baseline.entries) trials_.push_back({&entry});
}

std::vector<size_t> KnownFindings::variants_to_try(Trial& trial) const {
  const std::vector<std::string>& names = run_.symptoms.variant_names();
  const std::optional<Extent>& extent = trial.entry->extent;
  std::vector<size_t> numbers;
  for (size_t number = 0; number < names.size(); ++number) {
    if (!extent ||
        (extent->variants.empty() ? number == 0 : contains(extent->variants, names[number])))
      numbers.push_back(number);
  }
  for (const std::string& name : extent ? extent->variants : std::vector<std::string>()) {
    if (!contains(names, name)) trial.absent.push_back(name);
  }
  return numbers;
}

void KnownFindings::take_in(Trial& trial, const FailingCase& failing, Triage& triage) const {
  const Occurrence occurrence{.stage = "baseline"};
  trial.result = Trial::StillFails;
  if (std::optional<Extent> extent = trial.entry->extent) {
    const std::string& first_variant = run_.symptoms.variant_names().front();
    if (extent->variants.empty() && !first_variant.empty()) extent->variants = {first_variant};
    // What an update takes out of the entry, and yet still fails, needs an entry of its own.
    const bool narrows = run_.options.update_baseline && trial.absent.empty();
    if (narrows) extent = shared_part(std::move(*extent), triage.measure(failing));
    trial.number = run_.symptoms.add(failing, std::move(*extent), occurrence);
    if (narrows) triage.sweep_later(*trial.number);
  } else {
    const size_t number = triage.file(failing, occurrence);
    if (run_.symptoms.records()[number].recurs_alone()) trial.number = number;
  }
  if (trial.number) run_.symptoms.pin(*trial.number);
}

void KnownFindings::try_one(Trial& trial, CaseRunner& runner, Triage& triage) const {
  const Baseline::Entry& entry = *trial.entry;
  const HostOptions& host = run_.options.host;
  const TimeLimit limit =
      entry.kind == Kind::Timeout ? TimeLimit{host.timeout_seconds / 4} : TimeLimit::patient(host);
  const std::vector<size_t> variants = variants_to_try(trial);
  bool judged_all = !variants.empty();
  bool is_restricted = false;  // it may be a call of a model that this run does not have
  std::vector<FailingCase> others;
  for (const size_t variant : variants) {
    if (variant != run_.variant.value_or(variant)) {
      judged_all = false;
      continue;
    }
    for (const Case& call : cases_to_try(entry)) {
      const bool is_own = call == entry.call;
      const RunResult result =
          is_own ? runner.run_afresh(call, variant, limit) : runner.run(call, variant, limit);
      judged_all &= result.was_judged || !is_own;
      is_restricted |= is_own && entry.kind == Kind::RefusedValid && !result.was_accepted &&
                       run_.contract.may_refuse(call);
      for (const Failure& failure : result.failures) {
        if (records(entry, failure)) return take_in(trial, {call, failure}, triage);
        others.push_back({call, failure});
      }
    }
  }
  trial.result = !others.empty() ? Trial::FailsOtherwise
                 : is_restricted ? Trial::IsRestricted
                 : judged_all    ? Trial::Passes
                                 : Trial::NotRun;
  trial.others = std::move(others);
}

// It is replayed in all variants together, and then in each alone.
void KnownFindings::try_sequence(Trial& trial, CaseRunner& runner) const {
  const Baseline::Entry& entry = *trial.entry;
  const HostOptions& host = run_.options.host;
  const TimeLimit limit =
      entry.kind == Kind::Timeout ? TimeLimit{host.timeout_seconds / 4} : TimeLimit::patient(host);
  const std::vector<Case> calls = sequence_of(entry);
  const size_t variant_count = run_.symptoms.variant_names().size();
  std::vector<std::optional<size_t>> variants{run_.variant};
  for (size_t variant = 0; !run_.variant && variant_count > 1 && variant < variant_count; ++variant)
    variants.emplace_back(variant);

  trial.result = run_.variant && variant_count > 1 ? Trial::NotRun : Trial::Passes;
  for (const std::optional<size_t> variant : variants) {
    // On a machine with more variants, a count of calls is reached at an earlier copy of the case.
    const SequenceResult result =
        runner.run_sequence(as_replayed(calls, variant), limit, Seconds::max(),
                            [&](const Case& call, const Failure& failure, bool) {
                              return call == entry.call && records(entry, failure);
                            });
    if (result.wanted) {
      const RunResult alone = runner.run_afresh(entry.call, result.wanted->variant, limit);
      if (!alone.like(*result.wanted)) {
        trial.result = Trial::StillFails;
        trial.number = run_.symptoms.add_sequence({calls, variant.has_value()}, *result.wanted,
                                                  {.stage = "baseline"});
        run_.symptoms.pin(*trial.number);
        return;
      }
      trial.others.push_back({entry.call, *result.wanted});
    }
    if (!result.failures.empty() || result.other_failures > 0) {
      trial.result = Trial::FailsOtherwise;
    } else if (!result.was_judged && trial.result == Trial::Passes) {
      trial.result = Trial::NotRun;
    }
  }
}

void KnownFindings::try_each(CaseRunner& runner, Triage& triage) {
  // Those with an extent come first, so that nothing that they cover is filed as another symptom.
  for (const bool has_extent : {true, false}) {
    for (Trial& trial : trials_) {
      // One passing run says nothing of a flaky finding.
      if (trial.entry->extent.has_value() == has_extent &&
          contains(run_.specs, trial.entry->call.spec) && !is_flaky(*trial.entry) &&
          !is_too_large(*trial.entry, run_.options.host) && !was_interrupted()) {
        trial.entry->after ? try_sequence(trial, runner) : try_one(trial, runner, triage);
      }
    }
  }
  triage.sweep_all({.stage = "baseline"});
  for (const Trial& trial : trials_) {
    for (const FailingCase& other : trial.others) {
      if (trial.entry->after || !run_.symptoms.attribute(Profile::of(other.call), other.failure))
        triage.file(other, {.stage = "baseline"});
    }
  }
}

const KnownFindings::Trial* KnownFindings::trial_excusing(size_t number) const {
  const std::vector<SymptomTable::Record>& records = run_.symptoms.records();
  auto found = std::ranges::find(trials_, number, &Trial::number);
  if (found != trials_.end()) return &*found;
  const int64_t cases = cases_run(run_.counters, *records[number].symptom.call.spec);
  found = std::ranges::find_if(trials_, [&](const Trial& trial) {
    return also_excuses(*trial.entry, trial.number ? &records[*trial.number] : nullptr,
                        records[number], run_.symptoms.hits(number), cases);
  });
  return found == trials_.end() ? nullptr : &*found;
}

bool KnownFindings::leaves_any_unexcused(Severity severity) const {
  const std::vector<SymptomTable::Record>& records = run_.symptoms.records();
  for (size_t number = 0; number < records.size(); ++number) {
    const SymptomTable::Record& record = records[number];
    if (!record.folded && record.symptom.severity <= severity && trial_excusing(number) == nullptr)
      return true;
  }
  return false;
}

// An entry that names no variants may be of one that this machine lacks.
bool KnownFindings::is_fixed(const Trial& trial) const {
  return trial.result == Trial::Passes && trial.absent.empty() &&
         (trial.entry->extent || trial.entry->after ||
          run_.symptoms.variant_names().front().empty());
}

Finding KnownFindings::finding_of(size_t number) const {
  const SymptomTable::Record& record = run_.symptoms.records()[number];
  const Trial* trial = trial_excusing(number);
  const Contract& its_own = run_.contract.of_variant(record.symptom.failure.variant);
  Finding finding{.id = id_of(record),
                  .title = title_of(record, run_.contract.declaration()),
                  .status = trial != nullptr ? Status::Known : Status::New,
                  .flaky = record.flaky,
                  .symptoms = {record.symptom},
                  .variant = run_.symptoms.variant_names()[record.symptom.failure.variant],
                  .reason = trial != nullptr ? trial->entry->reason : "",
                  .cause = cause_of(record.symptom.failure),
                  .stage = record.occurrence.stage,
                  .origin = record.occurrence.origin,
                  .stored = run_.symptoms.stored(number),
                  .model_reach = reach_of(run_.options, run_.symptoms.stored(number)),
                  .first_seen_seconds = record.occurrence.seconds,
                  .hits = run_.symptoms.hits(number),
                  .takes_direct_call = takes_direct_call(run_, record.identity.profile())};
  finding.source_file = its_own.declaration().source_file_of(finding.call().spec->schema.name);
  return finding;
}

Baseline::Excuse KnownFindings::excuse_for(size_t number) const {
  const SymptomTable::Record& record = run_.symptoms.records()[number];
  const Symptom& symptom = record.symptom;
  Baseline::Excuse excuse{.call = symptom.call,
                          .kind = symptom.failure.kind,
                          .severity = symptom.severity,
                          .valid = record.identity.profile().is_valid(),
                          .says = symptom.failure.site.says};
  if (record.flaky) {
    const int64_t hits = std::max<int64_t>(run_.symptoms.hits(number), 1);
    excuse.one_in = std::max<int64_t>(cases_run(run_.counters, *symptom.call.spec) / hits, 1);
  } else if (!symptom.sequence.empty()) {
    excuse.after.emplace(symptom.sequence.calls.begin(), symptom.sequence.calls.end() - 1);
  } else {
    excuse.extent = record.identity.extent();
  }
  return excuse;
}

// An entry is only ever made narrower. What it does not excuse gets an entry of its own.
void KnownFindings::write_edits(BaselineEdits& edits) const {
  for (const Trial& trial : trials_) {
    if (is_fixed(trial)) edits.removed.push_back(*trial.entry);
    if (!trial.number || !trial.absent.empty()) continue;
    Baseline::Excuse after = excuse_for(*trial.number);
    if (after != *trial.entry) edits.rewritten.emplace_back(*trial.entry, std::move(after));
  }
  const std::vector<SymptomTable::Record>& records = run_.symptoms.records();
  std::multimap<std::string, Baseline::Entry> added;
  for (size_t number = 0; number < records.size(); ++number) {
    const Trial* trial = trial_excusing(number);
    if (records[number].folded || records[number].pinned) continue;
    const bool is_recorded = trial != nullptr && (trial->entry->extent || trial->entry->one_in);
    if (is_recorded) continue;
    const auto is_its = [&](const auto& pair) { return pair.first == *trial->entry; };
    if (trial != nullptr && records[number].flaky &&
        std::ranges::none_of(edits.rewritten, is_its)) {
      edits.rewritten.emplace_back(*trial->entry, excuse_for(number));
      continue;
    }
    const std::string id = id_of(records[number]);
    added.emplace(
        id, Baseline::Entry{excuse_for(number), id, trial != nullptr ? trial->entry->reason : ""});
  }
  for (auto& [id, entry] : added) edits.added.push_back(std::move(entry));
}

void KnownFindings::write_notices(const std::vector<const Trial*>& excusing,
                                  std::vector<std::string>& notices) const {
  int64_t unmeasured = 0;
  for (const Trial& trial : trials_) {
    const Baseline::Entry& entry = *trial.entry;
    const auto note = [&](std::string_view text) {
      notices.push_back(
          concat("the finding at line ", entry.first_line, " of the baseline ", text));
    };
    if (!contains(run_.specs, entry.call.spec)) continue;
    if (is_too_large(entry, run_.options.host)) {
      note("has a case past --max-case-mib, and was not tried");
    } else if (!trial.absent.empty()) {
      note(fmt::format("is of variants that the target lacks here, and stays: {}",
                       printable(fmt::to_string(fmt::join(trial.absent, ", ")))));
    } else if (trial.result == Trial::FailsOtherwise) {
      note("has a case that now fails in another way; if its own bug is fixed, delete it");
    } else if (trial.result == Trial::IsRestricted) {
      note("is still refused, as a restriction allows; delete it, unless a model makes that call");
    } else if (trial.result == Trial::Passes && !is_fixed(trial)) {
      note(
          "passes here, but names no variants, and may be of one that the target lacks here; if it "
          "is fixed, delete it");
    } else if (!entry.extent && !entry.one_in && !entry.after &&
               (!is_fixed(trial) || contains(excusing, &trial)) &&
               !(trial.number && run_.options.update_baseline)) {
      ++unmeasured;
    }
  }
  if (unmeasured == 0) return;
  notices.push_back(
      fmt::format("the baseline has {} with no dtypes, variants or rate recorded, excused in all "
                  "of them until --update-baseline writes those down",
                  count_of(unmeasured, "finding")));
}

void KnownFindings::write_findings(GateResult& result) const {
  std::vector<Finding> findings;
  std::vector<const Trial*> excusing;
  for (size_t number = 0; number < run_.symptoms.records().size(); ++number) {
    const SymptomTable::Record& record = run_.symptoms.records()[number];
    if (const int64_t count = run_.counters.held_back[number]; count > 0) {
      const std::string title = title_of(record, run_.contract.declaration());
      auto same = std::ranges::find(result.held_back, title, &Reach::name);
      if (same == result.held_back.end()) same = result.held_back.insert(same, {title});
      same->cases += count;
    }
    if (record.folded) continue;
    findings.push_back(finding_of(number));
    excusing.push_back(trial_excusing(number));
  }
  for (const Trial& trial : trials_) {
    if (is_fixed(trial) && !contains(excusing, &trial))
      findings.push_back(fixed_finding(*trial.entry));
  }
  result.findings = grouped(std::move(findings));
  write_notices(excusing, result.notices);
  write_edits(result.baseline_edits);
}

}  // namespace stridewise::suite

#include "ci/command/gate/triage.h"

#include "ci/command/gate/sequence_search.h"
#include "oracles/case/print.h"
#include "oracles/shrink/measure.h"

namespace stridewise::suite {
namespace {

constexpr int kConfirmAttempts = 2;
constexpr int kBriefAttempts = 6;

// A failure may shrink into another bug, which then does not cover it. It is shrunk again past
// that.
constexpr int kMostShrinks = 4;

// A case that is only large may need its size, and would shrink for a long time to little effect.
constexpr Seconds kLongestShrink{120};

// A run with so many new symptoms has failed, and breadth now counts for more than polish.
constexpr int64_t kSymptomsBeforeHurry = 150;
constexpr Seconds kHurriedShrink{0.5};
constexpr int kLeastHurriedProbes = 80;

// So has one of kernels in Python with any, and those are waited for in a test.
constexpr Seconds kPatienceWithParts{4};

// A call that is slow by its arguments can be shrunk without end, a little at a time.
constexpr int kMostHangsInShrink = 60;

// Of the budget for large cases. The extent and the neighbours get the rest.
constexpr double kShrinkShare = 0.75;

// A large case is shrunk in rounds, each of which tries cases so many times larger than the last.
constexpr Wide kRoundGrowth = 16;

// For each operator and kind, before its failures are left as flaky.
constexpr int kMostVainSearches = 3;

// One cache may serve every operator, so later sequences are shrunk less patiently.
constexpr Seconds kSequenceTime{6};
constexpr Seconds kSequenceTimeLater{1};
constexpr Seconds kPatientSearchTime{12};

// A history with a larger case than this costs too much to run again and again.
constexpr Wide kMostBytesInSequence = kDefaultMaxCaseBytes;

bool runs_alone(const Case& call) { return call.bytes() >= CaseRunner::kLeastBytesRunAlone; }

// Whether it is the call with more room in its outs.
bool is_roomier(const Case& near, Case call) {
  if (near.tensors.size() != call.tensors.size()) return false;
  for (size_t out = 0; out < call.outs().size(); ++out) {
    if (near.outs()[out].spare <= call.outs()[out].spare) return false;
    call.outs()[out].dynamic = true;
    call.outs()[out].spare = near.outs()[out].spare;
  }
  return near == call;
}

}  // namespace

// A hang is sought against a short limit, and only the result waits out the full one.
TimeLimit Triage::limit_to_find(const Failure& failure) const {
  return failure.kind == Kind::Timeout ? TimeLimit::quick(options_) : TimeLimit::full(options_);
}

bool Triage::is_hurried() const {
  return may_hurry_ && (added_ >= kSymptomsBeforeHurry || symptoms_.has_dropped_doubts());
}

Seconds Triage::longest_shrink() const {
  if (is_hurried()) return kHurriedShrink;
  return may_hurry_ && runner_.contract().has_parts() ? kPatienceWithParts : kLongestShrink;
}

// Each part is a kernel of its own.
bool Triage::may_share_bug(size_t variant, size_t other) const {
  return variant == other || !runner_.contract().has_parts();
}

bool Triage::keeps_state(const Spec& spec) const {
  return stateful_.contains(&spec) || symptoms_.has_sequence(spec);
}

RunResult Triage::run(const Case& call, size_t variant, TimeLimit limit) {
  const Clock::time_point start = Clock::now();
  // The hash picks the placement.
  RunResult result = runner_.run_by({runs_alone(call) ? Plan::One : Plan::All, variant,
                                     placement_ == Placement::AtStart ? 0U : 1U},
                                    call, limit);
  if (result.was_judged) budget_.charge(call, Clock::now() - start);
  return result;
}

RunResult Triage::probe(const Case& call, size_t variant, TimeLimit limit) {
  if (keeps_state(*call.spec)) runner_.stop();
  // Where one neighbour hangs, many do, and each would wait out the whole limit.
  const bool may_hang = hangs_ > 0 || symptoms_.may_hang(Profile::of(call));
  RunResult result = run(call, variant, may_hang ? TimeLimit::quick(options_) : limit);
  if (std::ranges::count(result.failures, Kind::Timeout, &Failure::kind) > 0) ++hangs_;
  return result;
}

// A random call that fails in each of a few brief tries is all but sure to fail in a full one.
bool Triage::fails_readily(const Case& call, size_t variant, TimeLimit limit) {
  for (int attempt = 0; attempt < kBriefAttempts; ++attempt) {
    if (runner_.run_by({.only_variant = variant, .is_brief = true}, call, limit).failures.empty())
      return false;
  }
  return true;
}

std::optional<FailingCase> Triage::confirmed(const FailingCase& seen) {
  const TimeLimit limit =
      seen.failure.kind == Kind::Timeout ? TimeLimit::full(options_) : TimeLimit::patient(options_);
  for (int attempt = 0; attempt < kConfirmAttempts; ++attempt) {
    runner_.stop();
    const RunResult result = run(seen.call, seen.failure.variant, limit);
    if (!result.failures.empty())
      return FailingCase{seen.call, result.like(seen.failure).value_or(result.failures.front())};
    if (runs_alone(seen.call)) {
      placement_ = placement_ == Placement::AtEnd ? Placement::AtStart : Placement::AtEnd;
    } else if (symptoms_.sequence_like(seen)) {
      break;
    }
  }
  return std::nullopt;
}

// A failure that no symptom covers must not shrink into one that does, or a known bug would hide
// it. An invalid call may: if a valid one dies at the same place, that is where the bug is.
FailingCase Triage::shrunk(const FailingCase& start, TimeLimit limit) {
  const auto deadline = Clock::now() + longest_shrink();
  const auto last_deadline = Clock::now() + kLongestShrink;
  int probes = 0;
  const int last_hang = hangs_ + kMostHangsInShrink;
  const Profile first = Profile::of(start.call);
  const bool starts_covered = symptoms_.covering(first, start.failure).has_value();
  // With fewer elements such a fault shows less often, and the smallest case would seldom replay.
  const bool is_by_chance = start.call.spec->is_random && start.failure.family == Kind::WrongValues;
  bool is_owned = false;
  Wide most_bytes = TriageBudget::kLeastChargedBytes;
  bool is_last_round = false;
  std::set<std::string> tried_large;
  const auto probe_alike = [&](const Case& call) -> std::optional<Failure> {
    if ((!is_last_round && call.bytes() >= most_bytes) || !budget_.allows(call, kShrinkShare))
      return std::nullopt;
    const Profile profile = Profile::of(call);
    const bool may_be_covered = starts_covered || profile.rule != first.rule;
    if (!may_be_covered && symptoms_.covering(profile, start.failure)) return std::nullopt;
    if (TriageBudget::is_charged(call) && !tried_large.insert(to_text(call)).second)
      return std::nullopt;
    const bool may_be_rarer = profile.volume < first.volume || profile.dtype != first.dtype;
    if (is_by_chance && may_be_rarer && !fails_readily(call, start.failure.variant, limit))
      return std::nullopt;
    ++probes;
    const RunResult result = probe(call, start.failure.variant, limit);
    if (result.failures.empty()) return std::nullopt;
    const std::optional<Failure> alike = result.like(start.failure);
    is_owned = alike && may_be_covered && symptoms_.owner_of(profile, *alike);
    return alike.value_or(result.failures.front());
  };
  const auto should_stop = [&] {
    return is_owned || was_interrupted() ||
           Clock::now() > (probes < kLeastHurriedProbes ? last_deadline : deadline) ||
           hangs_ >= last_hang;
  };
  FailingCase best = start;
  for (; !is_last_round; most_bytes *= kRoundGrowth) {
    is_last_round = most_bytes > best.call.bytes();
    best = shrink(std::move(best), probe_alike, should_stop);
  }
  return best;
}

Triage::Measured Triage::measure_within_budget(const FailingCase& minimal) {
  std::map<std::pair<std::string, size_t>, std::optional<bool>> answers;
  const auto fails = [&](const Case& call, size_t variant) -> std::optional<bool> {
    if (!may_share_bug(minimal.failure.variant, variant)) return false;
    const auto [answer, is_new] = answers.try_emplace({to_text(call), variant});
    const bool is_too_large = TriageBudget::is_charged(minimal.call) &&
                              (call.bytes() > options_.max_case_bytes || !budget_.allows(call, 1));
    if (is_new && !is_too_large) {
      answer->second =
          probe(call, variant, limit_to_find(minimal.failure)).like(minimal.failure).has_value();
    }
    return answer->second;
  };
  const auto extent_if = [&](bool untried_fails) {
    return measure_extent(minimal, symptoms_.variant_names(),
                          [&](const Case& call, size_t variant) {
                            return fails(call, variant).value_or(untried_fails);
                          });
  };
  Extent seen = extent_if(false);
  if (std::ranges::all_of(answers, [](auto& each) { return each.second.has_value(); }))
    return {std::move(seen)};
  Extent extent = extent_if(true);
  seen.max_rank = extent.max_rank;
  std::erase_if(seen.variants, [&](const std::string& name) { return !extent.has_variant(name); });
  return {std::move(extent), std::move(seen)};
}

Extent Triage::measure(const FailingCase& minimal) {
  budget_.renew();
  hangs_ = 0;
  return measure_within_budget(minimal).extent;
}

// Gives nothing if neither the shrunk case nor the case itself fails in a fresh process.
std::optional<size_t> Triage::file_confirmed(const FailingCase& failing,
                                             const Occurrence& occurrence) {
  const auto owner_of = [&](const FailingCase& minimal) {
    return symptoms_.owner_of(Profile::of(minimal.call), minimal.failure);
  };
  const FailingCase minimal = shrunk(failing, limit_to_find(failing.failure));
  if (const auto owner = owner_of(minimal)) return owner;
  const bool is_hang = failing.failure.kind == Kind::Timeout;
  std::optional<FailingCase> sure =
      runs_alone(minimal.call) && !is_hang ? minimal : confirmed(minimal);
  if (!sure && !is_hang && minimal.call != failing.call && !keeps_state(*failing.call.spec) &&
      !was_interrupted()) {
    // It may have failed only through earlier probes. From now on each gets a process of its own.
    stateful_.insert(failing.call.spec);
    return file_confirmed(failing, occurrence);
  }
  if (!sure && is_hang) {
    // The call is slow rather than stuck. One that passes the limit only now and then is not flaky.
    const TimeLimit half{options_.timeout_seconds / 2};
    if (runner_.run_afresh(failing.call, failing.failure.variant, half).like(failing.failure))
      sure = failing;
  }
  if (!sure && was_interrupted()) sure = minimal;
  if (!sure && minimal.call != failing.call) sure = confirmed(failing);
  if (!sure) return std::nullopt;
  if (const auto owner = owner_of(*sure)) return owner;
  Measured measured = measure_within_budget(*sure);
  const size_t number = symptoms_.add(*sure, std::move(measured.extent), occurrence, measured.seen);
  ++added_;
  if (sweeps_) unswept_.push_back(number);
  return number;
}

// A bug may fail in combinations of dtype and variant that its extent leaves out, and in other ways
// on calls nearby. Filing those now keeps them from being new on whichever seed first draws one.
void Triage::sweep(const FailingCase& minimal, const Occurrence& occurrence) {
  const auto try_call = [&](const Case& call, size_t variant, bool even_if_covered) {
    const Profile profile = Profile::of(call);
    Failure alike = minimal.failure;
    alike.variant = variant;
    if ((!even_if_covered && symptoms_.attribute(profile, alike)) || !budget_.allows(call, 1))
      return;
    for (const Failure& failure : probe(call, variant, limit_to_find(alike)).failures) {
      // Only a stage has the patience to tell a first hang from a slow start.
      const bool is_trusted = failure.kind != Kind::Timeout || alike.kind == Kind::Timeout ||
                              profile.traits.has(Trait::Extreme);
      if (is_trusted && !symptoms_.attribute(profile, failure))
        file_one({call, failure}, occurrence, nullptr);
    }
  };
  for (const Case& call : in_every_dtype(minimal.call)) {
    for (size_t variant = 0; variant < symptoms_.variant_names().size(); ++variant) {
      if (variant == only_variant_.value_or(variant) &&
          may_share_bug(minimal.failure.variant, variant))
        try_call(call, variant, false);
    }
  }
  for (const Case& call :
       neighbours_of(minimal.call, runner_.contract().draw_options(*minimal.call.spec))) {
    try_call(call, minimal.failure.variant, !minimal.failure.costly);
    if (!is_roomier(call, minimal.call)) continue;
    // Where an out has room, a pair of dtypes may be accepted that would otherwise overrun it.
    for (const Case& retyped : in_every_dtype(call))
      try_call(retyped, minimal.failure.variant, minimal.failure.kind != Kind::Timeout);
  }
}

// The runner's process serves as it is, since what comes of shrinking is confirmed in a fresh one.
std::optional<FailingCase> Triage::repeated(const FailingCase& seen) {
  if (seen.failure.kind == Kind::Timeout || was_interrupted()) return seen;
  if (!keeps_state(*seen.call.spec) && !runs_alone(seen.call)) {
    const RunResult result = run(seen.call, seen.failure.variant, TimeLimit::patient(options_));
    if (const std::optional<Failure> alike = result.like(seen.failure))
      return FailingCase{seen.call, *alike};
  }
  return confirmed(seen);
}

// Gives nothing if the case does not fail in a fresh process.
std::optional<size_t> Triage::file_alone(const FailingCase& seen, const Occurrence& occurrence) {
  const std::optional<FailingCase> failing = repeated(seen);
  std::optional<size_t> number;
  for (int round = 0; failing && round < kMostShrinks; ++round) {
    const Profile profile = Profile::of(failing->call);
    const auto attribution = symptoms_.attribute(profile, failing->failure);
    if (attribution && !attribution->sort) {
      number = attribution->number;
      break;
    }
    const size_t records_before = symptoms_.records().size();
    const std::optional<size_t> filed = file_confirmed(*failing, occurrence);
    if (filed) number = filed;
    if (!filed || symptoms_.records().size() == records_before ||
        symptoms_.covering(profile, failing->failure) ||
        symptoms_.records()[*filed].identity.profile().rule != profile.rule) {
      break;
    }
  }
  return number;
}

std::optional<size_t> Triage::file_sequence(const FailingCase& seen, Steps history,
                                            const Occurrence& occurrence) {
  const Clock::time_point start = Clock::now();
  std::optional<FailingSequence> found = find_sequence(
      seen, std::move(history), only_variant_,
      search_time_ < kPatientSearchTime ? kSequenceTime : kSequenceTimeLater, runner_, symptoms_);
  search_time_ += Clock::now() - start;
  if (found)
    return symptoms_.add_sequence(std::move(found->sequence), std::move(found->failure),
                                  occurrence);
  ++vain_searches_[{seen.call.spec, seen.failure.family}];
  return std::nullopt;
}

// Gives nothing if the failure does not recur, alone or after what came before it.
std::optional<size_t> Triage::file_one(const FailingCase& seen, const Occurrence& occurrence,
                                       const History* history) {
  const Clock::time_point start = Clock::now();
  const std::optional<size_t> sequence = symptoms_.sequence_like(seen);
  const bool may_search = !sequence && seen.call.bytes() <= kMostBytesInSequence &&
                          vain_searches_[{seen.call.spec, seen.failure.family}] < kMostVainSearches;
  // The runner's history does not outlast the next fresh process.
  Steps steps = may_search && history == nullptr ? runner_.history().steps() : Steps();
  // Shrinking a hang is worth its time only if the hang is no sequence's.
  const bool passes_alone = sequence && seen.failure.kind == Kind::Timeout && !confirmed(seen);
  std::optional<size_t> number = passes_alone ? std::nullopt : file_alone(seen, occurrence);
  if (!number && sequence) {
    number = sequence;
    symptoms_.charge_doubt(Clock::now() - start);
  } else if (!number && may_search) {
    if (history != nullptr) steps = history->steps();
    number = file_sequence(seen, std::move(steps), occurrence);
  }
  if (number) symptoms_.add_lookalike(*number, seen);
  return number;
}

size_t Triage::file(const FailingCase& seen, const Occurrence& occurrence, const History* history) {
  const Clock::time_point start = Clock::now();
  budget_.renew();
  placement_ = Placement::AtEnd;
  hangs_ = 0;
  std::optional<size_t> number = file_one(seen, occurrence, history);
  if (!number) {
    number = symptoms_.add_flaky(seen, occurrence);
    symptoms_.add_lookalike(*number, seen);
  }
  sweep_unswept(occurrence);
  spent_ += Clock::now() - start;
  if (may_hurry_ && runner_.contract().has_parts() && added_ > 0 && spent_ > kPatienceWithParts)
    symptoms_.drop_doubts();
  return *number;
}

void Triage::sweep_all(const Occurrence& occurrence) {
  budget_.renew();
  sweep_unswept(occurrence);
}

void Triage::sweep_unswept(const Occurrence& occurrence) {
  for (; !unswept_.empty() && !was_interrupted() && !is_hurried(); unswept_.pop_front()) {
    const FailingCase minimal = symptoms_.records()[unswept_.front()].symptom;
    sweep(minimal, occurrence);
  }
}

}  // namespace stridewise::suite

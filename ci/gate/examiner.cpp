#include "ci/gate/examiner.h"

#include "ci/workers/notes.h"
#include "oracles/case/print.h"
#include "oracles/expect/shared_rules.h"

namespace stridewise::suite {
namespace {

// With --cases, a stage whose cases are nearly all skipped must still come to an end.
constexpr int64_t kMostOffersPerCase = 20;

void add_one(Counter& counter) { counter.fetch_add(1, std::memory_order_relaxed); }

void add_to_each(std::span<Counter> counters, const ClassSet& classes, int64_t step = 1) {
  for (size_t i = 0; i < classes.size(); ++i) {
    if (classes[i]) counters[i].fetch_add(step, std::memory_order_relaxed);
  }
}

}  // namespace

Examiner::Examiner(const Run& run, Stage stage, Allowance allowance, Worker& worker)
    : run_(run),
      stage_(stage),
      allowance_(allowance),
      worker_(worker),
      generation_(run.tally.generation),
      target_(run.options.host, run.contract, worker.mailbox(),
              [this](auto... heard) { count_answer(heard...); }) {}

void Examiner::leave_if_due() const {
  const Tally& tally = run_.tally;
  if (tally.offered - tally.seeds >= allowance_.floor_cases &&
      tally.claimed >= allowance_.floor_items &&
      (tally.run - tally.seeds >= allowance_.most_cases ||
       (tally.offered - tally.seeds) / kMostOffersPerCase >= allowance_.most_cases ||
       Clock::now() >= allowance_.deadline)) {
    worker_.leave(kFinishedNote);
  }
  if (tally.generation != generation_) worker_.leave(kStaleNote);
}

int64_t Examiner::claim() {
  leave_if_due();
  const int64_t round = run_.tally.claimed++;
  return is_shared_out(stage_) ? run_.options.shard.item_in(round) : round;
}

uint64_t Examiner::take_in_hand(const Case& call, double timeout_seconds) {
  to_text(call, text_);
  hand_over(call, text_, timeout_seconds, run_.options.host, worker_.mailbox());
  return hash_text(text_);
}

// A case is counted before it runs, since the worker may not outlive it.
void Examiner::count_reach(const Case& call, const Profile& profile, const ClassSet& classes,
                           int64_t step) {
  Tally::Operator& counts = run_.tally.operators[call.spec->number];
  add_to_each(counts.classes, classes, step);
  const std::vector<Rule>& rules = rules_of(*call.spec);
  for (size_t i = 0; !profile.rule.empty() && i < std::min(rules.size(), kMaxRules); ++i) {
    if (rules[i].name == profile.rule) counts.rules[i] += step;
  }
}

void Examiner::count_answer(size_t variant, StridewiseAnswer answer, const char* path) {
  if (answer == STRIDEWISE_ACCEPTED) add_one(run_.tally.accepted_in_variant[variant]);
  if (path == nullptr) return;
  const std::vector<std::string>& paths = contract().declaration().variants[variant].paths;
  const auto found = std::ranges::find(paths, std::string_view(path));
  if (found != paths.end()) add_one(run_.tally.paths[variant][found - paths.begin()]);
}

Examiner::Judged Examiner::examine_with(const Case& call, const Expectation& expectation,
                                        const RunCase& run_case) {
  BasicCounts<Counter>& counts = run_.tally.counts(*call.spec, stage_);
  add_one(run_.tally.offered);
  Judged judged;
  const bool is_drawn = stage_ != Stage::Replay;
  if (const auto objection = contract().objection(call, expectation); !objection.empty()) {
    add_one(counts.skipped);
    const auto number = std::ranges::find(kObjections, objection) - kObjections.begin();
    if (!is_drawn) add_one(run_.tally.stored_but_not_sent[number]);
    return judged;
  }
  const Profile profile = Profile::of(call, expectation);
  judged.classes = classify(call, expectation);
  count_reach(call, profile, judged.classes, 1);

  // A case that somebody stored is always run, and given its full time.
  if (is_drawn && run_.ledger.should_skip(call, profile, judged.classes)) {
    add_one(counts.skipped);
    return judged;
  }
  const double timeout = run_.options.host.timeout_seconds;
  const bool be_quick = is_drawn && run_.ledger.may_hang(profile);
  const uint64_t hash =
      take_in_hand(call, be_quick ? std::min(timeout, kShortTimeoutSeconds) : timeout);
  add_one(run_.tally.run);

  const Outcome outcome = run_case(hash);
  judged.failed = outcome.failure.has_value();
  judged.accepted = !judged.failed && outcome.answer == Outcome::Accepted;
  Tally::Operator& op = run_.tally.operators[call.spec->number];
  if (outcome.answer == Outcome::Accepted && profile.rule.empty() &&
      !profile.traits.has(Trait::Empty)) {
    add_one(op.ran_with_elements);
  }
  if (judged.failed) {
    add_to_each(op.classes_failed, judged.classes);
    deal_with(call, profile, *outcome.failure);
    add_one(counts.failed);
  } else if (outcome.answer != Outcome::Unsupported) {
    add_one(judged.accepted ? counts.accepted : counts.refused);
    add_to_each(judged.accepted ? op.classes_accepted : op.classes_refused, judged.classes);
  } else {
    // It reached nothing, unless a restriction says why. An operator's own rules have no excuse.
    add_one(counts.unsupported);
    const bool is_own_rule = std::ranges::count(call.spec->rules, profile.rule, &Rule::name) > 0;
    if (is_own_rule || !contract().may_refuse(call)) count_reach(call, profile, judged.classes, -1);
  }
  return judged;
}

void Examiner::deal_with(const Case& call, const Profile& profile, const Failure& failure) {
  const Ledger& ledger = run_.ledger;
  if (failure.costly) worker_.leave(to_note(failure));
  std::optional<size_t> number = ledger.explaining(profile, failure);
  if (number && ledger.lists_symptom(*number, failure)) return ledger.count_hit(*number);
  if (stage_ != Stage::Replay && !ledger.is_due(profile, failure)) return;
  if (!number && profile.rule.empty() && ledger.has_traitless(profile, failure)) {
    number = explain_by_shrinking({call, failure});
    if (number) return ledger.count_hit(*number);
    take_in_hand(call, run_.options.host.timeout_seconds);
  }
  worker_.leave(to_note(failure));
}

// Most failures beside a finding with no traits are that finding again. Shrinking them here spares
// a restart each.
std::optional<size_t> Examiner::explain_by_shrinking(const FailingCase& seen) {
  const std::vector<Setting> settings = every_setting(contract(), seen.call, seen.failure.variant);
  bool lost_all_traits = false;
  const auto probe = [&](const Case& call) -> std::optional<Failure> {
    const Expectation expectation = expect(call);
    const Profile profile = Profile::of(call, expectation);
    if (!contract().objection(call, expectation).empty()) return std::nullopt;
    const double timeout = run_.options.host.timeout_seconds;
    take_in_hand(call, run_.ledger.may_hang(profile) ? kShortTimeoutSeconds : timeout);
    std::optional<Failure> failure = target_.judge().judge(call, expectation, settings).failure;
    if (failure && failure->costly) worker_.leave(to_note(*failure));
    lost_all_traits = failure && failure->family == seen.failure.family && profile.traits.none();
    return failure;
  };
  const FailingCase minimal = shrink(
      seen, probe,
      {.should_stop = [&] { return lost_all_traits || Profile::of(seen.call).traits.none(); }});
  return run_.ledger.with_id(Identity(minimal).title());
}

Setting Examiner::single_setting(uint64_t hash) const {
  Setting setting = one_setting(contract(), hash);
  setting.variant = run_.variant.value_or(setting.variant);
  return setting;
}

Examiner::Judged Examiner::examine(const Case& call, const Expectation& expectation,
                                   Settings settings) {
  return examine_with(call, expectation, [&](uint64_t hash) {
    if (settings == Settings::One) {
      return target_.judge().judge(call, expectation, std::array{single_setting(hash)});
    }
    std::vector<Setting> list = every_setting(contract(), call, run_.variant);
    if (settings == Settings::EachVariant && list.size() > 2) {
      std::erase_if(list, [&](Setting each) {
        return (each.placement == Placement::AtEnd) == ((each.variant + hash) % 2 == 0);
      });
    }
    return target_.judge().judge(call, expectation, list);
  });
}

bool Examiner::examine(const Case& call) {
  leave_if_due();
  return examine(call, expect(call), Settings::One).accepted;
}

bool Examiner::examine(const Case& call, const Contents& inputs, Contents& results) {
  leave_if_due();
  const Expectation expectation = expect(call);
  return examine_with(call, expectation,
                      [&](uint64_t hash) {
                        return target_.judge().judge_supplied(
                            call, expectation, single_setting(hash), inputs, results);
                      })
      .accepted;
}

}  // namespace stridewise::suite

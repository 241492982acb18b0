#include "ci/command/gate/stage_worker.h"

#include "ci/command/executors/messages.h"
#include "ci/command/gate/triage_budget.h"
#include "oracles/case/print.h"
#include "oracles/spec/facts.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/target/site.h"

namespace stridewise::suite {
namespace {

// Its place in kDtypes. A call counts with the dtype that it is promoted to, which may be that of
// another operand.
size_t computed_dtype(const Case& call) {
  const int64_t result = call.result_tensor(0);
  const Dtype out = call.tensors[result].dtype;
  bool is_promoted = category(out) >= Category::Float && category(out) > category(dtype_of(call));
  for (int64_t input = 0; input < call.input_count() && is_data(call, result); ++input)
    is_promoted |= is_data(call, input) && call.tensors[input].dtype == out;
  return std::ranges::find(kDtypes, is_promoted ? out : dtype_of(call), &DtypeFacts::dtype) -
         kDtypes.begin();
}

// With --cases, a stage whose cases are nearly all skipped must still come to an end.
constexpr int64_t kMostOffersPerCase = 20;

void add_one(Counter& counter) { counter.fetch_add(1, std::memory_order_relaxed); }

void add_to_each(std::span<Counter> counters, const FeatureSet& classes, int64_t step = 1) {
  for (size_t i = 0; i < classes.size(); ++i) {
    if (classes[i]) counters[i].fetch_add(step, std::memory_order_relaxed);
  }
}

// Reasons that differ only in their numbers are one.
void count_declined(Counters::Operator& op, const std::string& why) {
  const uint64_t key = hash_text(site_in(why).says) | 1;
  for (Counters::Declined& each : op.declined) {
    uint64_t held = 0;
    const bool is_last = &each == std::end(op.declined) - 1;
    if (each.key.compare_exchange_strong(held, key))
      each.why.set(concat(printable(why), is_last ? ", or for further reasons" : ""));
    if (held == 0 || held == key || is_last) return add_one(each.cases);
  }
}

// The counter of the rule that a call breaks, if it breaks one.
Counter* rule_counter(Counters& counters, const Profile& profile) {
  if (profile.is_valid()) return nullptr;
  const std::vector<Rule>& rules = profile.spec->all_rules;
  const size_t place = std::ranges::find(rules, profile.rule, &Rule::name) - rules.begin();
  return place < std::min(rules.size(), kMaxRules)
             ? &counters.operators[profile.spec->number].rules[place]
             : nullptr;
}

}  // namespace

StageWorker::StageWorker(const Run& run, Stage stage, Allowance allowance, Worker& worker)
    : run_(run),
      stage_(stage),
      allowance_(allowance),
      worker_(worker),
      generation_(run.counters.generation),
      target_(run.options.host, run.contract, worker,
              [this](auto... heard) { count_answer(heard...); }) {}

void StageWorker::leave_if_due() const {
  const Counters& counters = run_.counters;
  if (counters.offered - counters.seeds_offered >= allowance_.floor_cases &&
      counters.claimed >= allowance_.floor_items &&
      (counters.run - counters.seeds_run >= allowance_.most_cases ||
       (counters.offered - counters.seeds_offered) / kMostOffersPerCase >= allowance_.most_cases ||
       Clock::now() >= allowance_.deadline)) {
    worker_.leave(kFinishedNote);
  }
  if (counters.generation != generation_) worker_.leave(kStaleNote);
}

int64_t StageWorker::claim() {
  leave_if_due();
  const int64_t round = run_.counters.claimed++;
  return is_shared_out(stage_) ? run_.options.shard.item_in(round) : round;
}

bool StageWorker::is_ahead(const Spec& spec) {
  return allowance_.deadline != Clock::time_point::max() &&
         run_.counters.claimed > allowance_.floor_items && shares_.is_ahead(spec);
}

void StageWorker::pass_over(const Spec& spec) {
  shares_.charge(spec);
  run_.counters.offered += kMostOffersPerCase;
}

bool StageWorker::has_had_survey(const Spec& spec, int64_t position) {
  return position >= allowance_.survey_draws || Clock::now() >= allowance_.survey_end ||
         (allowance_.survey_time && shares_.has_used_up(spec, *allowance_.survey_time));
}

bool StageWorker::reaches_something_new(const Case& call, const Expectation& expectation) const {
  const Profile profile = Profile::of(call, expectation);
  const Counters::Operator& counts = run_.counters.operators[call.spec->number];
  const bool compares = profile.is_valid() && call.spec->computes && expectation.has_elements();
  return (profile.is_valid() && counts.ran_with_elements == 0) ||
         (compares && computed_dtype(call) < kDtypes.size() &&
          counts.is_too_vacuous_in(computed_dtype(call))) ||
         reaches_something_new(
             profile, reached_by(*call.spec, features_of(call, expectation), profile.is_valid()));
}

// A case is counted before it runs, since the worker may not outlive it.
void StageWorker::count_reach(const Profile& profile, const FeatureSet& classes, int64_t step) {
  add_to_each(run_.counters.operators[profile.spec->number].classes, classes, step);
  if (Counter* rule = rule_counter(run_.counters, profile)) *rule += step;
}

bool StageWorker::reaches_something_new(const Profile& profile, const FeatureSet& classes) const {
  const Counters::Operator& counts = run_.counters.operators[profile.spec->number];
  for (size_t i = 0; i < classes.size(); ++i) {
    if (classes[i] && counts.classes[i] == 0) return true;
  }
  const Counter* rule = rule_counter(run_.counters, profile);
  return rule != nullptr && *rule == 0;
}

void StageWorker::count_answer(size_t variant, StridewiseAnswer answer, const char* path) {
  heard_unsupported_ |= answer == STRIDEWISE_UNSUPPORTED;
  if (answer == STRIDEWISE_ACCEPTED && has_elements_)
    add_one(run_.counters.accepted_in_variant[variant]);
  if (answer == STRIDEWISE_ACCEPTED && paced_size_)
    run_.counters.paces[variant].record(*paced_size_, target_.last_call_time());
  if (path == nullptr) return;
  const std::vector<std::string>& paths = contract().declaration().variants[variant].paths;
  const auto found = std::ranges::find(paths, std::string_view(path));
  if (found != paths.end()) add_one(run_.counters.paths[variant][found - paths.begin()]);
}

// Patience is for a target that sets itself up. Once an operator has answered, it is not spent
// where a late call is far likelier to be stuck: on huge sizes with no data, on huge arguments, or
// beside a known hang.
TimeLimit StageWorker::limit_for(const Profile& profile) const {
  const HostOptions& host = run_.options.host;
  if (run_.symptoms.may_hang(profile))
    return stage_ == Stage::Replay || stage_ == Stage::Model ? TimeLimit::full(host)
                                                             : TimeLimit::quick(host);
  const bool is_suspect =
      profile.traits.has(Trait::Extreme) ||
      ((profile.traits.has(Trait::Empty) || !profile.traits.has(Trait::LargeSize)) &&
       !profile.traits.large().none()) ||
      run_.symptoms.has_hang(*profile.spec);
  return is_suspect && run_.counters.operators[profile.spec->number].has_answered
             ? TimeLimit::full(host)
             : TimeLimit::patient(host);
}

void StageWorker::count_not_sent(const Case& call, const Expectation& expectation,
                                 Objection objection) {
  Counters::Operator& op = run_.counters.operators[call.spec->number];
  add_one(run_.counters.counts(*call.spec, stage_).skipped);
  if (stage_ == Stage::Replay)
    add_one(run_.counters.stored_but_not_sent[static_cast<size_t>(objection)]);
  if (expectation.is_valid()) add_one(op.declined_valid);
  const bool is_doubtful = objection == Objection::Invalid && expectation.is_valid();
  if (objection != Objection::OutsideLimits && !is_doubtful) return;
  // It is as good as refused by a restriction.
  const FeatureSet classes = reached_by(*call.spec, features_of(call, expectation), true);
  add_to_each(op.classes, classes);
  add_to_each(op.classes_refused, classes);
}

// A case that somebody stored is always run.
bool StageWorker::is_too_slow(const Case& call, const Plan& plan) {
  if (run_.counters.paces.empty()) return false;
  paced_size_ = Pace::Size::of(call);
  if (stage_ == Stage::Replay || stage_ == Stage::Model) return false;
  for (const Setting setting : plan.settings(contract(), call)) {
    if (run_.counters.paces[setting.variant].allows(*paced_size_)) continue;
    add_one(run_.counters.counts(*call.spec, stage_).skipped);
    count_declined(run_.counters.operators[call.spec->number],
                   concat(run_.symptoms.variant_names()[setting.variant],
                          " is too slow for tensors of that size"));
    return true;
  }
  return false;
}

StageWorker::Judged StageWorker::judge_with(const Case& call, const Expectation& expectation,
                                            Plan plan) {
  BasicCounts<Counter>& counts = run_.counters.counts(*call.spec, stage_);
  add_one(run_.counters.offered);
  shares_.charge(*call.spec);
  if (run_.variant) plan.only_variant = run_.variant;
  if (const auto objection = contract().objection(call, expectation, plan.only_variant)) {
    count_not_sent(call, expectation, *objection);
    return {};
  }
  const FeatureSet features = features_of(call, expectation);
  const Profile profile = Profile::of(call, expectation, Traits(features));
  Judged judged{.ran = true, .classes = reached_by(*call.spec, features, profile.is_valid())};
  to_text(call, text_);
  const uint64_t hash = plan.hash = hash_text(text_);

  // A case that somebody stored, or that is worth every variant, is always run.
  SkipPolicy::Suspicion suspicion;
  if (plan.breadth == Plan::One) {
    suspicion = run_.skip_policy.suspicion_of(call, profile, judged.classes,
                                              plan.settings(contract(), call).front().variant);
    const std::optional<size_t> reason = run_.skip_policy.reason_to_hold(suspicion, hash);
    if (reason && !reaches_something_new(profile, judged.classes)) {
      add_one(counts.skipped);
      add_one(run_.counters.held_back[*reason]);
      if (stage_ == Stage::Enumeration)
        run_.counters.operators[call.spec->number].held_back_enumerated = true;
      return {};
    }
  }
  count_reach(profile, judged.classes, 1);
  if (is_too_slow(call, plan)) {  // as good as refused by a restriction
    add_to_each(run_.counters.operators[call.spec->number].classes_refused, judged.classes);
    return {};
  }
  hand_over(call, text_, limit_for(profile), worker_.mailbox());
  worker_.mailbox().runs_every_variant = plan.breadth != Plan::One && !plan.only_variant;
  add_one(run_.counters.run);
  heard_unsupported_ = false;
  has_elements_ = profile.is_valid() && !profile.traits.has(Trait::Empty);

  Outcome outcome = target_.check(call, expectation, plan);
  paced_size_.reset();
  has_elements_ = false;
  shares_.charge(*call.spec);
  if (!outcome.is_costly) run_.skip_policy.count_survival(suspicion);
  count_outcome(call, profile, outcome, judged);
  if (judged.failed) {
    deal_with(call, profile, std::move(outcome.failures));
    add_one(counts.failed);
  }
  if (outcome.is_costly) restart();
  return judged;
}

void StageWorker::count_outcome(const Case& call, const Profile& profile, const Outcome& outcome,
                                Judged& judged) {
  BasicCounts<Counter>& counts = run_.counters.counts(*call.spec, stage_);
  Counters::Operator& op = run_.counters.operators[call.spec->number];
  if (!op.has_answered) op.has_answered = true;
  judged.failed = !outcome.failures.empty();
  judged.accepted = !judged.failed && outcome.answer == Outcome::Accepted;
  if (profile.is_valid() && outcome.answer == Outcome::Accepted &&
      !profile.traits.has(Trait::Empty)) {
    add_one(op.ran_with_elements);
  }
  if (outcome.tally.compared > 0) {
    const size_t dtype = computed_dtype(call);
    op.compared[dtype].fetch_add(outcome.tally.compared, std::memory_order_relaxed);
    op.vacuous[dtype].fetch_add(outcome.tally.vacuous, std::memory_order_relaxed);
  }
  if (profile.is_valid() && !judged.failed && !judged.accepted) add_one(op.declined_valid);
  const bool is_restricted =
      heard_unsupported_ &&
      (contract().has_parts() || contract().may_refuse(call) || contract().must_take(call));
  if (heard_unsupported_ && contract().has_parts()) count_declined(op, outcome.why_unsupported);
  if (heard_unsupported_ && !is_restricted && op.unrestricted++ == 0) {
    const std::string why = printable(outcome.why_unsupported);
    op.unrestricted_case.set(concat(text_, why.empty() ? "" : "  # ", why));
  }

  if (judged.failed) {
    add_to_each(op.classes_failed, judged.classes);
  } else if (outcome.answer != Outcome::Unsupported) {
    add_one(judged.accepted ? counts.accepted : counts.refused);
    add_to_each(judged.accepted ? op.classes_accepted : op.classes_refused, judged.classes);
  } else {
    // It reached nothing, unless a restriction says why. An operator's own rules have no excuse.
    add_one(counts.unsupported);
    const bool is_own_rule = std::ranges::count(call.spec->rules, profile.rule, &Rule::name) > 0;
    if (is_own_rule || !is_restricted) count_reach(profile, judged.classes, -1);
  }
}

std::optional<size_t> StageWorker::known_symptom(const Case& call, const Profile& profile,
                                                 const Failure& failure) {
  const SymptomTable& symptoms = run_.symptoms;
  const std::optional<SymptomTable::Attribution> attribution = symptoms.attribute(profile, failure);
  if (attribution && !symptoms.is_due(attribution, stage_)) return attribution->number;
  if (!symptoms.covering(profile, failure) || TriageBudget::is_charged(call)) return std::nullopt;
  return explain_by_shrinking({call, failure});
}

// Counts the failures that are known, and leaves with the others.
void StageWorker::deal_with(const Case& call, const Profile& profile,
                            std::vector<Failure> failures) {
  if (failures.front().costly) worker_.leave(to_message(failures));
  const SymptomTable& symptoms = run_.symptoms;
  worker_.mailbox().runs_every_variant = false;
  std::optional<size_t> number;
  Failure before;
  std::erase_if(failures, [&](Failure located) {
    run_.symbolizer.locate_as_known(located);
    if (!number || !symptoms.is_twin(*number, before, located))
      number = known_symptom(call, profile, located);
    before = std::move(located);
    if (number) symptoms.count_hit(*number);
    return number.has_value();
  });
  if (failures.empty()) return;
  worker_.mailbox().case_text.set(text_);
  worker_.leave(to_message(failures));
}

// Most failures that a vague symptom covers are that symptom again. Shrinking them here spares a
// restart each.
std::optional<size_t> StageWorker::explain_by_shrinking(const FailingCase& seen) {
  const HostOptions& host = run_.options.host;
  std::optional<size_t> owner = run_.symptoms.owner_of(Profile::of(seen.call), seen.failure);
  const auto probe = [&](const Case& call) -> std::optional<Failure> {
    const Expectation expectation = expect(call);
    const Profile profile = Profile::of(call, expectation);
    if (call.bytes() > host.max_case_bytes || contract().objection(call, expectation))
      return std::nullopt;
    hand_over(call, to_text(call),
              run_.symptoms.may_hang(profile) ? TimeLimit::quick(host) : TimeLimit::full(host),
              worker_.mailbox());
    std::vector<Failure> failures =
        target_.check(call, expectation, {.only_variant = seen.failure.variant}).failures;
    if (!failures.empty() && failures.front().costly) worker_.leave(to_message(failures));
    for (Failure& failure : failures) {
      run_.symbolizer.locate_as_known(failure);
      if (!failure.is_like(seen.failure)) continue;
      owner = run_.symptoms.owner_of(profile, failure);
      return failure;
    }
    return std::nullopt;
  };
  shrink(seen, probe, [&] { return owner.has_value(); });
  return owner;
}

StageWorker::Judged StageWorker::judge(const Case& call, const Expectation& expectation,
                                       Plan::Breadth breadth, std::optional<size_t> only_variant) {
  return judge_with(call, expectation, {breadth, only_variant});
}

StageWorker::Judged StageWorker::judge_seed(const Case& call, const Expectation& expectation) {
  const Judged judged = judge(call, expectation, Plan::One);
  add_one(run_.counters.seeds_offered);
  if (judged.ran) add_one(run_.counters.seeds_run);
  return judged;
}

bool StageWorker::judge(const Case& call) {
  leave_if_due();
  return judge(call, expect(call), Plan::One).accepted;
}

bool StageWorker::judge_twice(const Case& call) {
  leave_if_due();
  return judge_with(call, expect(call), {.breadth = Plan::One, .repeats = true}).accepted;
}

bool StageWorker::judge(const Case& call, const Contents& inputs, Contents& results) {
  leave_if_due();
  return judge_with(call, expect(call),
                    {.breadth = Plan::One, .inputs = &inputs, .results = &results})
      .accepted;
}

}  // namespace stridewise::suite

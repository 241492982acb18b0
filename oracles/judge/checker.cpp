#include "oracles/judge/checker.h"

#include "oracles/judge/severity.h"
#include "oracles/spec/inputs.h"

namespace stridewise::suite {
namespace {

// Adds a failure unless there is one like it. One with a stack says more than one without.
void add_failure(std::vector<Failure>& failures, Failure failure) {
  const auto like = std::ranges::find_if(failures, [&](const Failure& each) {
    // Only its stack tells one of a call's sanitizer reports from the next.
    const bool are_reports = each.is_from_sanitizer && failure.is_from_sanitizer;
    return each.variant == failure.variant && each.is_like(failure) &&
           (!are_reports || each.stack == failure.stack);
  });
  if (like == failures.end()) {
    failures.push_back(std::move(failure));
  } else if (is_fatal(failure.kind)) {
    *like = std::move(failure);
  }
}

void put_worst_first(std::vector<Failure>& failures, bool valid) {
  std::ranges::sort(failures, {}, [=](const Failure& each) {
    return std::tuple(!each.costly, severity_of(each.family, valid),
                      each.family != Kind::MemoryError, each.family, each.variant,
                      std::string_view(each.message));
  });
}

void copy_results(const Expectation& expectation, const Observation& observation,
                  Contents& results) {
  for (const Observation::Out& out : observation.outs) {
    const Wide bytes =
        product(expectation.results[results.size()].sizes) * element_bytes(out.dtype);
    const auto part = out.storage.first(std::min(out.storage.size(), static_cast<size_t>(bytes)));
    results.emplace_back(part.begin(), part.end());
  }
}

// How often a random call is made at most, since a fault may show in few of its results.
int rounds_of(const Expectation& expectation, const Plan& plan) {
  if (plan.breadth != Plan::All) return 1;
  const Wide brief = std::clamp<Wide>((1 << 14) / product(expectation.results[0].sizes), 1, 16);
  return static_cast<int>(plan.is_brief ? brief : 16 * brief);
}

}  // namespace

Pooled<Setting> Plan::settings(const Contract& contract, const Case& call) const {
  const Pooled<size_t> variants = contract.variants_taking(call);
  if (breadth == One) {
    // Reads and writes run off the end far more often than off the start.
    const Setting one{only_variant.value_or(variants[hash / 4 % variants.size()]),
                      hash % 4 == 0 ? Placement::AtStart : Placement::AtEnd};
    if (!call.spec->computes || (!repeats && mix(hash) % 32 != 0)) return {one};
    return {one, {one.variant, one.placement, true}};
  }
  constexpr Wide kLargeBytes = 1 << 20;
  const bool alternates = !only_variant && variants.size() > 1 &&
                          (breadth == EachVariant || call.bytes() > kLargeBytes);
  Pooled<Setting> list;
  for (const size_t variant : variants) {
    if (variant != only_variant.value_or(variant)) continue;
    if (!alternates || (variant + hash) % 2 == 0) list.push_back({variant, Placement::AtEnd});
    if (!alternates || (variant + hash) % 2 == 1) list.push_back({variant, Placement::AtStart});
    if (call.spec->computes) list.push_back({variant, list.back().placement, true});
  }
  return list;
}

Outcome Checker::check(const Case& call, const Expectation& expectation, const Plan& plan) {
  Outcome outcome;
  if (contract_.objection(call, expectation, plan.only_variant)) return outcome;
  const Contract* terms = nullptr;  // of the variant in hand
  const Pooled<Setting> settings = plan.settings(contract_, call);
  const Contents& inputs = plan.inputs != nullptr ? *plan.inputs : inputs_;
  // A call that is refused, or whose results are empty, shows nothing more with other contents.
  const bool shows_more =
      plan.inputs == nullptr && expectation.is_valid() && expectation.has_elements();
  const int rounds = shows_more && call.spec->is_random ? rounds_of(expectation, plan) : 1;
  const int passes = shows_more ? fill_passes(call) * rounds : 1;
  for (int pass = 0; pass < passes && (pass == 0 || outcome.answer == Outcome::Accepted); ++pass) {
    if (pass % rounds > 0 && !outcome.failures.empty()) continue;
    if (plan.inputs == nullptr && pass % rounds == 0) fill_inputs(call, pass / rounds, inputs_);
    for (const Setting setting : settings) {
      const auto has_died = [&](const Failure& each) {
        return each.variant == setting.variant && is_fatal(each.kind) &&
               each.kind != Kind::UndefinedBehavior;
      };
      if (outcome.is_costly || std::ranges::any_of(outcome.failures, has_died)) continue;
      if (const Contract* its = &contract_.of_variant(setting.variant); its != terms) {
        terms = its;
        comparison_.begin(call, expectation, terms->manner_of(*call.spec));
      }
      const Observation observation = executor_.run(call, inputs, setting);
      comparison_.set_repeating(setting.is_repeat);
      Outcome latest = judge(call, expectation, *terms, inputs, observation, comparison_);
      if (plan.results != nullptr && latest.answer == Outcome::Accepted &&
          latest.failures.empty()) {
        plan.results->clear();
        copy_results(expectation, observation, *plan.results);
      }
      for (Failure& failure : latest.failures) {
        failure.variant = setting.variant;
        failure.scene.addresses.assign(observation.addresses.begin(), observation.addresses.end());
        failure.scene.pass = pass / rounds;
        failure.scene.read_padding_bytes = contract_.declaration().read_padding_bytes;
        add_failure(outcome.failures, std::move(failure));
      }
      if (latest.answer == Outcome::Unsupported) outcome.why_unsupported = observation.message;
      outcome.answer = std::min(outcome.answer, latest.answer);
      outcome.is_costly = latest.is_costly;
    }
  }
  outcome.tally = comparison_.tally();
  put_worst_first(outcome.failures, expectation.is_valid());
  return outcome;
}

}  // namespace stridewise::suite

#include "ci/command/gate/skip_policy.h"

#include <bit>

#include "oracles/case/print.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

// One feature among hundreds may go with a few deaths by chance.
constexpr int32_t kLeastDeaths = 12;
constexpr int32_t kDeathsPerSurvival = 32;

// After each death so many suspect cases are held back: twice as many each time, up to about as
// many as could have run in the time that a restart takes.
constexpr int64_t kLongestSkip = 2048;

bool is_telling(int32_t deaths, int32_t survivals) {
  return deaths >= kLeastDeaths && survivals <= deaths / kDeathsPerSurvival;
}

using Features = decltype(SkipPolicy::Suspicion::features);

Features evidence_of(const Case& call, const Profile& profile, const FeatureSet& classes) {
  constexpr int64_t kSpan = 32;  // bits for each feature
  Features bits;
  for (size_t i = 0; i < classes.size(); ++i) bits[i] = classes[i];
  const auto mark = [&](int64_t feature, int64_t value) {
    bits.set(classes.size() + feature * kSpan + std::clamp<int64_t>(value, 0, kSpan - 1));
  };
  const auto mark_up_to = [&](int64_t feature, int64_t value) {
    for (int64_t step = 0; step <= std::min(value, kSpan); ++step) mark(feature, step);
  };

  mark_up_to(0, static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(profile.volume))));
  for_each_integer(call, [&](int64_t value, const Parameter&) {
    mark(1, std::clamp<int64_t>(value, -8, kSpan) + 8);
  });
  if (call.tensors.empty()) return bits;
  const Tensor& first = call.tensors.front();
  mark(2, element_bytes(first.dtype));
  mark(3, first.rank());
  mark_up_to(4, first.rank());
  mark(5, wrapped(std::min<Wide>(first.numel(), kSpan)));
  mark_up_to(6, static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(first.numel()))));
  for (const int64_t size : first.sizes) {
    mark(7, size);
    mark_up_to(8, size);
  }
  if (first.rank() > 0) {
    mark(9, first.sizes.front());
    mark(10, first.sizes.back());
  }
  return bits;
}

}  // namespace

bool SkipPolicy::Evidence::is_typical(const Features& features) const {
  for (size_t i = 0; i < kFeatures; ++i) {
    if (features[i] ? with_feature[i].deaths == 0 : with_feature[i].deaths >= deaths) return false;
  }
  return true;
}

SkipPolicy::Suspicion SkipPolicy::suspicion_of(const Case& call, const Profile& profile,
                                               const FeatureSet& classes, size_t variant) const {
  Suspicion suspicion;
  for (const size_t number : symptoms_.active(*call.spec)) {
    const SymptomTable::Record& record = symptoms_.records()[number];
    if (record.symptom.failure.costly && record.identity.covers(profile) &&
        record.symptom.extent.has_variant(symptoms_.variant_names()[variant])) {
      suspicion.numbers.push_back(number);
    }
  }
  if (!suspicion.numbers.empty()) suspicion.features = evidence_of(call, profile, classes);
  return suspicion;
}

std::optional<size_t> SkipPolicy::reason_to_hold(const Suspicion& suspicion, uint64_t hash) const {
  if (const auto again = deadly_cases_.find(hash); again != deadly_cases_.end())
    return again->second;
  for (const size_t number : suspicion.numbers) {
    Evidence& evidence = evidence_->of[number];
    if (evidence.skips_left <= 0) continue;
    bool is_deadly = is_telling(evidence.deaths, evidence.typical_survivals) &&
                     evidence.is_typical(suspicion.features);
    for (size_t i = 0; i < kFeatures && !is_deadly; ++i) {
      const Evidence::Counts& counts = evidence.with_feature[i];
      is_deadly = suspicion.features[i] && is_telling(counts.deaths, counts.survivals);
    }
    if (is_deadly && --evidence.skips_left >= 0) return number;
  }
  return std::nullopt;
}

void SkipPolicy::count_survival(const Suspicion& suspicion) const {
  for (const size_t number : suspicion.numbers) {
    Evidence& evidence = evidence_->of[number];
    if (evidence.is_typical(suspicion.features)) ++evidence.typical_survivals;
    for (size_t i = 0; i < kFeatures; ++i) {
      if (suspicion.features[i]) ++evidence.with_feature[i].survivals;
    }
  }
}

void SkipPolicy::count_death(size_t number, const Case& call) {
  deadly_cases_.emplace(hash_text(to_text(call)), number);
  const Expectation expectation = expect(call);
  const Profile profile = Profile::of(call, expectation);
  if (!symptoms_.records()[number].identity.covers(profile)) return;
  const Features features = evidence_of(
      call, profile, reached_by(*call.spec, features_of(call, expectation), profile.is_valid()));
  Evidence& evidence = evidence_->of[number];
  for (size_t i = 0; i < kFeatures; ++i) {
    if (features[i]) ++evidence.with_feature[i].deaths;
  }
  ++evidence.deaths;
  if (evidence.skips_left > 0) return;
  evidence.skip_length = std::clamp<int64_t>(2 * evidence.skip_length, 4, kLongestSkip);
  evidence.skips_left = evidence.skip_length.load();
}

}  // namespace stridewise::suite

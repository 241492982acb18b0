#include "oracles/spec/features.h"

namespace stridewise::suite {
namespace {

// A trait that another implies goes without saying.
constexpr std::pair<Trait, Trait> kImplies[] = {{Trait::MixedDtypes, Trait::OtherDtype},
                                                {Trait::ChannelsLast, Trait::Reordered},
                                                {Trait::Expanded, Trait::Strided},
                                                {Trait::Null, Trait::Empty}};

FeatureSet first_features(const Case& call, const Expectation& expectation, size_t count) {
  FeatureSet found;
  for (size_t i = 0; i < count; ++i) {
    const Feature& feature = call.spec->features[i];
    if (feature.holds && feature.holds(call, expectation)) found.set(i);
  }
  return found;
}

}  // namespace

FeatureSet features_of(const Case& call, const Expectation& expectation) {
  return first_features(call, expectation, call.spec->features.size());
}

FeatureSet reached_by(const Spec& spec, FeatureSet features, bool is_valid) {
  for_each_feature(spec, features, [&](size_t i) {
    const Feature::Reach reach = spec.features[i].reach;
    features[i] = reach == Feature::ByAnyCall || (reach == Feature::ByValidCall && is_valid);
  });
  return features;
}

Traits Traits::of(const Case& call, const Expectation& expectation) {
  return Traits(first_features(call, expectation, kMaxTraits));
}

std::vector<Trait> Traits::list() const {
  std::vector<Trait> result;
  for (size_t bit = 0; bit < kMaxTraits; ++bit) {
    if (has(static_cast<Trait>(bit))) result.push_back(static_cast<Trait>(bit));
  }
  return result;
}

std::string Traits::describe(const Spec& spec) const {
  std::string text;
  for (const Trait trait : list()) {
    const auto implies_it = [&](const auto& pair) {
      return pair.second == trait && has(pair.first);
    };
    if (trait == Trait::Extreme || std::ranges::any_of(kImplies, implies_it)) continue;
    if (!text.empty()) text += " and ";
    text += spec.features[static_cast<size_t>(trait)].phrase;
    if (large().has(trait)) text += has(Trait::Extreme) ? " is extreme" : " is large";
  }
  return text;
}

}  // namespace stridewise::suite

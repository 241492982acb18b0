// Finds the features of a case.
#pragma once

#include "oracles/spec/expectation.h"

namespace stridewise::suite {

// The table, as it applies to one operator. It is in feature_table.cpp.
std::vector<Feature> list_features(const Spec& spec);

// `call` must have its outs.
FeatureSet features_of(const Case& call, const Expectation& expectation);

// Of a call's features, those that a gate must reach and that it counts towards.
FeatureSet reached_by(const Spec& spec, FeatureSet features, bool is_valid);

// Calls `visit` with the position of each.
template <class Visit>
void for_each_feature(const Spec& spec, const FeatureSet& features, Visit visit) {
  for (size_t i = 0; i < spec.features.size(); ++i) {
    if (features[i]) visit(i);
  }
}

// The features of a case that are traits.
class Traits {
 public:
  Traits() = default;
  explicit Traits(const FeatureSet& features)
      : bits_((features & FeatureSet(UINT64_MAX)).to_ullong()) {}

  // Quicker than by way of features_of().
  static Traits of(const Case& call, const Expectation& expectation);

  bool has(Trait trait) const { return (bits_ >> static_cast<int>(trait)) % 2 == 1; }
  bool includes(Traits other) const { return (bits_ & other.bits_) == other.bits_; }
  bool none() const { return bits_ == 0; }
  uint64_t bits() const { return bits_; }
  std::vector<Trait> list() const;

  // Those that say which sizes or arguments are beyond int16.
  Traits large() const {
    return Traits(bits_ & (UINT64_MAX << static_cast<int>(Trait::LargeArgument) |
                           uint64_t{1} << static_cast<int>(Trait::LargeSize)));
  }

  Traits with(Trait trait) const { return Traits(bits_ | uint64_t{1} << static_cast<int>(trait)); }
  Traits without(Trait trait) const {
    return Traits(bits_ & ~(uint64_t{1} << static_cast<int>(trait)));
  }
  Traits shared_with(Traits other) const { return Traits(bits_ & other.bits_); }

  // Such as "a tensor is empty and dim is negative".
  std::string describe(const Spec& spec) const;

  bool operator==(const Traits&) const = default;

 private:
  explicit Traits(uint64_t bits) : bits_(bits) {}

  uint64_t bits_ = 0;
};

// The parameter that a trait from Argument onward is about.
inline const Parameter& parameter_of(const Spec& spec, Trait trait) {
  const Trait first = trait >= Trait::LargeArgument ? Trait::LargeArgument : Trait::Argument;
  return spec.schema.parameters[static_cast<size_t>(trait) - static_cast<size_t>(first)];
}

}  // namespace stridewise::suite

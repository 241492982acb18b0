// The few traits of a case by which one bug is told from another.
#pragma once

#include <string>
#include <vector>

#include "oracles/expect/expectation.h"

namespace stridewise::suite {

// A trait belongs to the case, whichever operand carries it: identities built from the traits of
// each operand differ from seed to seed.
enum class Trait {
  Huge,
  Adjacent,
  Offset,
  Resized,
  MixedDtypes,
  OtherDtype,
  Reordered,
  ChannelsLast,
  Null,
  Empty,
  RankLimit,
  RankZero,
  Argument,  // plus its position: an integer is negative, a flag true, or a memory format given
};

class Traits {
 public:
  // `call` must have its outs.
  static Traits of(const Case& call, const Expectation& expectation);

  bool has(Trait trait) const { return (bits_ >> static_cast<int>(trait)) % 2 == 1; }
  bool includes(Traits other) const { return (bits_ & other.bits_) == other.bits_; }
  bool none() const { return bits_ == 0; }
  uint32_t bits() const { return bits_; }
  std::vector<Trait> list() const;

  // Such as "a tensor is empty and dim is negative".
  std::string describe(const Spec& spec) const;

  bool operator==(const Traits&) const = default;

 private:
  void set(Trait trait, bool present) { bits_ |= uint32_t{present} << static_cast<int>(trait); }

  uint32_t bits_ = 0;
};

// The parameter that a trait from Argument onward is about.
inline const Parameter& parameter_of(const Spec& spec, Trait trait) {
  return spec.parameters[static_cast<size_t>(trait) - static_cast<size_t>(Trait::Argument)];
}

}  // namespace stridewise::suite

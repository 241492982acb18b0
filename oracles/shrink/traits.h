// The few traits of a case by which one bug is told from another.
#pragma once

#include <string>
#include <vector>

#include "oracles/spec/expectation.h"

namespace stridewise::suite {

// A trait belongs to the case, whichever operand carries it: identities built from the traits of
// each operand differ from seed to seed.
enum class Trait {
  Extreme,
  LargeSize,
  Adjacent,
  Offset,
  Resized,
  MixedDtypes,
  OtherDtype,
  OtherIndexDtype,
  Reordered,
  ChannelsLast,
  Null,
  Empty,
  RankLimit,
  RankZero,
  Argument,  // plus its position: an integer is negative, a flag true, or a memory format given
  LargeArgument = 32,  // plus its position
};

class Traits {
 public:
  Traits() = default;

  // `call` must have its outs.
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
  void set(Trait trait, bool present) { bits_ |= uint64_t{present} << static_cast<int>(trait); }

  uint64_t bits_ = 0;
};

// The parameter that a trait from Argument onward is about.
inline const Parameter& parameter_of(const Spec& spec, Trait trait) {
  const Trait first = trait >= Trait::LargeArgument ? Trait::LargeArgument : Trait::Argument;
  return spec.parameters[static_cast<size_t>(trait) - static_cast<size_t>(first)];
}

}  // namespace stridewise::suite

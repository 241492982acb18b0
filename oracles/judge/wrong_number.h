// What tells one wrong computed element from another. A failure says it, and baselines store that.
#pragma once

#include "oracles/spec/evaluation.h"
#include "oracles/target/failure.h"

namespace stridewise::suite {

struct WrongNumber {
  enum class Error { Gross, NotFinite, Slight };

  // A ValueKind, or one more where only the sign of a zero is wrong.
  size_t inputs = 0;
  Error error = Error::Gross;

  // `bytes` hold one part of an element that is outside the bound.
  static WrongNumber of(const Interval& bound, const std::byte* bytes);

  // Such as "on large inputs, slightly".
  std::string words() const;

  // A call is described by the first of its wrong elements in this order.
  bool precedes(const WrongNumber& other) const {
    return std::pair(error, inputs) < std::pair(other.error, other.inputs);
  }
};

// Whether both are wrong values, and the first is as gross or more, on inputs as plain or more. A
// bug that shows so is not about the other's numbers.
bool is_plainer(const Failure& failure, const Failure& other);

// What a failure says of its numbers, if they are no ordinary ones; otherwise "".
std::string about_numbers(const Failure& failure);

// The same, but alike for all finite inputs, and for all others. One bug often shows on several.
std::string broadly_about_numbers(const Failure& failure);

}  // namespace stridewise::suite

// Each operation on intervals, beside its reference and the error that it is to allow.
#pragma once

#include <functional>
#include <vector>

#include "oracles/tests/interval/operands.h"

namespace stridewise::suite::interval_test {

// One that has a single operand ignores the second.
struct Operation {
  enum Kind {
    Unrounded,     // its result is always a number of the format
    Rounded,       // it rounds correctly, where it must round at all
    Approximated,  // it may be off by `ulps`, whatever its operands
    Composed,      // it is made of others, and is off by at most `ulps`
  };

  std::string name;
  Kind kind;
  std::function<Interval(const Interval&, const Interval&)> on_intervals;
  std::function<Exact(const Exact&, const Exact&)> on_numbers;

  // A ULP is that of 1, times the size of the result `y`. The first operand is `x`.
  std::function<double(double x, double y)> ulps;

  // What one kernel makes of its members, which is required to be in the resulting interval.
  Operand checked(const Operand& a, const Operand& b, const Rounding& rounding) const;
};

const std::vector<Operation>& operations();

}  // namespace stridewise::suite::interval_test

// What the operators that write into chosen places of self have in common.
#pragma once

#include <memory>

#include "oracles/spec/evaluation.h"

namespace stridewise::suite::specs {

// The suite lists no more writes than this, and a call with more has no meaning here.
constexpr int64_t kMostWrites = int64_t{1} << 25;

// Finds the writes that go to a place. Both are numbered, and the writes are listed when they are
// first asked for.
class Writes {
 public:
  struct Write {
    int64_t place;
    int64_t number;
  };

  Writes(int64_t count, std::function<int64_t(int64_t number)> place_of)
      : count_(count), place_of_(std::move(place_of)) {}

  // In the order of their numbers.
  std::span<const Write> to(int64_t place);

 private:
  int64_t count_;
  std::function<int64_t(int64_t)> place_of_;
  std::vector<Write> by_place_;
};

// The elements that are sent to one element of self.
using Arrivals = std::function<std::vector<Element>(const Index&)>;

// Each element of self is replaced by any one of its arrivals, if it has some.
Expectation accept_overwritten(const Tensor& self, Arrivals arrivals);

// Whether the partial sums of 16-bit terms may be rounded to 16 bits.
enum class PartialSums { Wide, Stored };

// Each element of self has its arrivals added to it, in any order. They are elements of `terms`.
Expectation accept_accumulated(const Tensor& self, const Tensor& terms, Arrivals arrivals,
                               PartialSums partial_sums);

}  // namespace stridewise::suite::specs

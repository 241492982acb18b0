// Holds the elements of computed results against their bounds.
#pragma once

#include "oracles/spec/evaluation.h"
#include "oracles/target/executor.h"

namespace stridewise::suite {

// Whether one part of an element, of the bound's dtype, is among its values.
bool admits(const Interval& bound, const std::byte* bytes);

// Whether it would pass both a 0 and a number of some size, or anything at all.
bool is_vacuous(const Interval& bound);

struct Tally {
  int64_t compared = 0;
  int64_t vacuous = 0;

  Tally& operator+=(const Tally& other) {
    compared += other.compared;
    vacuous += other.vacuous;
    return *this;
  }
};

// What a call left, and what it was given.
struct Computed {
  const Case& call;
  const Expectation& expectation;
  const Contents& inputs;
  const Observation& seen;

  const std::byte* bytes_of(const Bound& bound) const;
  Evaluation::Left left() const;

  // Calls `visit(number, bound)` for each bound, numbered from 0, until it returns false.
  template <class Visit>
  void for_each_bound(const Manner& manner, Visit visit) const {
    constexpr size_t kCheaperThanStopping = 64;
    size_t number = 0;
    bool goes_on = true;
    Evaluation::run(
        call, expectation, inputs, manner,
        [&](const Bound& bound) {
          goes_on = goes_on && visit(number, bound);
          return ++number < kCheaperThanStopping || goes_on;
        },
        left());
  }
};

// It is asked about the runs of one call in turn, and works the bounds out only for new results.
class BoundsCheck {
 public:
  void begin(const Manner& manner);

  // `is_repeat` says that the run was in all things like the one before.
  std::optional<Failure> differences(const Computed& computed, bool is_repeat);

  const Tally& tally() const { return tally_; }

 private:
  bool keep_unless_same(const Computed& computed);

  const Manner* manner_ = nullptr;
  Tally tally_;
  Bytes last_;  // the results of the last run
  bool last_was_right_ = false;
};

}  // namespace stridewise::suite

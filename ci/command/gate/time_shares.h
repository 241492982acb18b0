// Keeps an operator whose cases are slow from taking the time of the others.
#pragma once

#include "ci/command/gate/counters.h"

namespace stridewise::suite {

// One worker's view of the time that all have spent on each operator in a stage.
class TimeShares {
 public:
  TimeShares(Counters& counters, const std::vector<const Spec*>& specs, Stage stage)
      : counters_(counters), specs_(specs), stage_(stage) {}

  // Puts the time since the last charge down to `spec`.
  void charge(const Spec& spec);

  // Whether it has had well over the mean of the operators that still have cases.
  bool is_ahead(const Spec& spec);

  // Whether it has had its equal part of `total`, and all together half of that.
  bool has_used_up(const Spec& spec, Seconds total);

 private:
  Seconds spent_on(const Spec& spec) const {
    return std::chrono::nanoseconds(counters_.operators[spec.number].spent_ns.load());
  }
  Seconds mean();

  Counters& counters_;
  const std::vector<const Spec*>& specs_;
  Stage stage_;
  Clock::time_point charged_until_ = Clock::now();
  Seconds mean_{};
  int64_t questions_ = 0;
};

}  // namespace stridewise::suite

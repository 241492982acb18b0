#include "ci/command/gate/time_shares.h"

namespace stridewise::suite {

void TimeShares::charge(const Spec& spec) {
  const Clock::time_point since = std::exchange(charged_until_, Clock::now());
  counters_.operators[spec.number].spent_ns +=
      std::chrono::nanoseconds(charged_until_ - since).count();
}

// It changes slowly, and is worked out once for each round of the operators.
Seconds TimeShares::mean() {
  if (questions_++ % std::ssize(specs_) != 0) return mean_;
  Seconds total{};
  int count = 0;
  for (const Spec* spec : specs_) {
    if (stage_ == Stage::Enumeration && counters_.operators[spec->number].enumerated) continue;
    total += spent_on(*spec);
    ++count;
  }
  return mean_ = count == 0 ? Seconds::max() / 2 : total / count;
}

bool TimeShares::is_ahead(const Spec& spec) {
  constexpr Seconds kSlack{0.005};
  return spent_on(spec) > 1.25 * mean() + kSlack;
}

bool TimeShares::has_used_up(const Spec& spec, Seconds total) {
  const Seconds part = total / specs_.size();
  return mean() > part / 2 && spent_on(spec) > part;
}

}  // namespace stridewise::suite

// Bounds the time that the triage of one failure spends on large cases. Small ones are free.
#pragma once

#include "ci/command/executors/worker.h"

namespace stridewise::suite {

class TriageBudget {
 public:
  static constexpr Wide kLeastChargedBytes = 128 << 10;

  static bool is_charged(const Case& call) { return call.bytes() >= kLeastChargedBytes; }

  // Starts on another failure.
  void renew() {
    spent_ = first_ = largest_ = {};
    largest_bytes_ = 0;
    least_ = spent_in_run_ < kPatientTime ? kLeastTime : kLeastTimeLater;
  }

  // Whether the case would likely end before that share of the budget is spent.
  bool allows(const Case& call, double share) const {
    if (!is_charged(call) || largest_bytes_ == 0) return true;
    const double scale = static_cast<double>(call.bytes()) / static_cast<double>(largest_bytes_);
    return spent_ + largest_ * scale <= std::max(least_, kCalls * first_) * share;
  }

  void charge(const Case& call, Seconds time) {
    if (!is_charged(call)) return;
    if (largest_bytes_ == 0) first_ = time;
    spent_ += time;
    spent_in_run_ += time;
    if (call.bytes() < largest_bytes_) return;
    largest_bytes_ = call.bytes();
    largest_ = time;
  }

 private:
  // The budget is the time of so many calls like the first, or else the least time. One bug may
  // show in every operator, so the least time drops once the run has spent much.
  static constexpr double kCalls = 4;
  static constexpr Seconds kLeastTime{8};
  static constexpr Seconds kLeastTimeLater{2};
  static constexpr Seconds kPatientTime{20};

  Seconds least_ = kLeastTime;
  Seconds spent_{};
  Seconds spent_in_run_{};
  Seconds first_{};
  Seconds largest_{};  // the time of the largest case so far
  Wide largest_bytes_ = 0;
};

}  // namespace stridewise::suite

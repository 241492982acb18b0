// Keeps drawn cases from a slow kernel if they would take it so long that they could pass for a
// hang.
#pragma once

#include <atomic>

#include "ci/command/executors/worker.h"
#include "oracles/case/case.h"

namespace stridewise::suite {

// The quickest call of each size that one kernel has answered. It lies in shared memory, and starts
// as zeros.
//
// A call is taken to be slower than a known one by no more than its rows or its elements are more.
// Only calls that have ended count, so a hang is never excused.
class Pace {
 public:
  static constexpr Seconds kLongest{0.25};

  // The bit lengths of the most rows and the most elements that a tensor of the call has.
  struct Size {
    int rows = 0;
    int elements = 0;

    static Size of(const Case& call);
  };

  bool allows(Size size) const;
  void record(Size size, Seconds time);

 private:
  static constexpr int kBits = 32;

  std::atomic<float> seconds_[kBits][kBits];
};

}  // namespace stridewise::suite

// Times memcpy, memset and each contestant on one case, in turns.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "ci/bench/contestant.h"
#include "ci/bench/workload.h"

namespace stridewise::bench {

struct Time {
  std::string contestant;
  /// For one call, in the quickest round; 0 if the contestant was not timed.
  double seconds = 0;
  /// Why it was not: "refused" or "wrong".
  std::string excuse;
};

struct Timing {
  int rounds = 11;
  /// Count the calling thread's CPU time. On a busy machine, the clock charges a slow contestant
  /// for being interrupted more often than a quick one.
  bool cpu_time = false;
};

struct Race {
  /// The path that the first contestant reported, if any.
  std::string path;
  /// memcpy, memset, and then the contestants in their order.
  std::vector<Time> times;
};

/// A contestant is timed only if the judge finds it right and it writes the same bytes as the
/// first. Throws if the first cannot be timed.
Race run_race(const Workload& workload, const std::deque<Contestant>& contestants, Timing timing);

}  // namespace stridewise::bench

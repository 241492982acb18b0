// Times memcpy, memset and each target on one case, in turns.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "ci/bench/timed_target.h"
#include "ci/bench/workload.h"

namespace stridewise::bench {

struct Time {
  std::string target;
  /// For one call, in the quickest round; 0 if the target was not timed.
  double seconds = 0;
  /// Why it was not: "refused" or "wrong".
  std::string why_not_timed;
};

struct Timing {
  int rounds = 11;
  /// Count the calling thread's CPU time. On a busy machine, the clock charges a slow target
  /// for being interrupted more often than a quick one.
  bool cpu_time = false;
};

struct CaseTimes {
  /// The path that the first target reported, if any.
  std::string path;
  /// memcpy, memset, and then the targets in their order.
  std::vector<Time> times;
};

/// A target is timed only if the judge finds it right and, for a copy, it writes the same bytes
/// as the first. Throws if the first cannot be timed.
CaseTimes time_case(const Workload& workload, const std::deque<TimedTarget>& targets,
                    Timing timing);

}  // namespace stridewise::bench

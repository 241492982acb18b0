// Runs a model with ExecuTorch's kernels and with the library's, in turns.
#pragma once

#include <string>

#include "ci/bench/models/kernel_times.h"

namespace stridewise::bench {

struct Effort {
  /// The median run counts.
  int runs = 3;
  /// In a run, each side has so many turns, and its quickest counts.
  int rounds = 9;
};

struct Side {
  double whole_seconds = 0;
  /// From other turns, in which each kernel is timed.
  KernelSeconds kernels;

  double outside_seconds() const;
};

struct Measurement {
  Side stock;
  Side ours;
  /// The largest difference in any output, over that output's largest magnitude.
  double difference = 0;
  /// Whether rounding explains the differences, in each output's dtype.
  bool agrees = true;
};

/// Throws if the model cannot be run.
Measurement measure(const std::string& path, const std::string& method, Effort effort);

}  // namespace stridewise::bench

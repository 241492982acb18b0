// Names the frames of a stack, through llvm-symbolizer.
#pragma once

#include <map>

#include "ci/command/executors/worker.h"
#include "oracles/target/failure.h"

namespace stridewise::suite {

// Only the parent looks frames up. A worker has the answers that it was forked with.
class Symbolizer {
 public:
  explicit Symbolizer(WorkerPool& pool) : pool_(pool), helper_(pool.add_helper()) {}

  // "function at file:line" for each frame, as far as it can be told.
  std::vector<std::string> describe(const std::vector<Frame>& stack);

  // Gives a failure the place at which its stack ends, unless its message has named one.
  void locate(Failure& failure);

  // The same for a worker. A frame that has not been looked up is a place that is like no other.
  void locate_as_known(Failure& failure) const;

 private:
  // A frame has one for each call that was inlined there, innermost first.
  struct Line {
    std::string text;
    std::string place;  // empty if it names no file, or one of the system's headers

    bool has_place() const { return !place.empty(); }
  };

  void look_up(const std::vector<Frame>& frames);
  bool has_lines(const std::string& module) const;

  WorkerPool& pool_;
  Worker& helper_;
  std::map<Frame, std::vector<Line>> lines_;
  mutable std::map<std::string, bool> modules_with_lines_;
  bool is_missing_ = false;
};

}  // namespace stridewise::suite

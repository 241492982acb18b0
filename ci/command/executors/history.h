// The cases that one worker has run, so that they can be run again in the same order.
#pragma once

#include "oracles/judge/checker.h"

namespace stridewise::suite {

// One case of a sequence, and the settings in which it runs.
struct Step {
  const Spec* spec;
  std::string text;
  Plan plan;                 // which points to no contents
  bool is_one_pass = false;  // it ran on contents that a law chose, and those are not kept
};

using Steps = std::vector<Step>;

// It lies in shared memory, which starts as zeros. A target may remember its very first calls, or
// its latest, so it keeps the first cases of each operator and tens of thousands of the last.
class History {
 public:
  void clear();
  void add(const Spec& spec, std::string_view text, const Plan& plan);

  // The oldest first.
  Steps steps() const;

 private:
  struct Header;

  struct Log {
    size_t used_bytes;
    char bytes[size_t{4} << 20];

    bool add(const Header& header, std::string_view text);
    void read(uint64_t end_serial, Steps& steps) const;
  };

  uint64_t count_;
  uint8_t first_counts_[4096];  // by the number of a spec, which may wrap
  uint64_t older_serial_;       // of the first case in each of the recent logs
  uint64_t newer_serial_;
  size_t newer_;
  Log first_;
  Log recent_[2];
};

}  // namespace stridewise::suite

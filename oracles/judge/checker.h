// The one way that a case takes from its expectation to its outcome.
#pragma once

#include "oracles/judge/judge.h"

namespace stridewise::suite {

// In which settings a case is run, and on what.
struct Plan {
  enum Breadth {
    One,          // variant and placement
    EachVariant,  // at one placement each
    All,
  };

  Breadth breadth = All;
  std::optional<size_t> only_variant;
  uint64_t hash = 0;  // of the case: it picks among the settings

  // If these are given, the case is run once on them and not on its own contents. `results` then
  // gets those of a call that is accepted and right.
  const Contents* inputs = nullptr;
  Contents* results = nullptr;

  // A call that computes is made twice in a row now and then, and always if this is set.
  bool repeats = false;

  // In all settings, a random call is made many times. If this is set, it is made far fewer.
  bool is_brief = false;

  Pooled<Setting> settings(const Contract& contract, const Case& call) const;
};

// It keeps its buffers from case to case.
class Checker {
 public:
  Checker(const Contract& contract, Executor& executor)
      : contract_(contract), executor_(executor) {}

  // Fills the inputs of `call`, which must have its outs, executes it and judges it: in each
  // setting, so that one failure hides no other. A case to which the contract objects is not sent,
  // and counts as unsupported.
  Outcome check(const Case& call, const Expectation& expectation, const Plan& plan = {});

 private:
  const Contract& contract_;
  Executor& executor_;
  Contents inputs_;
  Comparison comparison_;
};

}  // namespace stridewise::suite

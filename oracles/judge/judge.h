// Compares what one call did with what it had to do.
#pragma once

#include "oracles/judge/comparison.h"
#include "oracles/target/contract.h"

namespace stridewise::suite {

struct Outcome {
  enum Answer { Accepted, Refused, Unsupported };

  Answer answer = Unsupported;

  // Each way in which it failed in each variant, the worst first; or first the one that is costly.
  std::vector<Failure> failures;

  bool is_costly = false;  // the process cannot go on, even if nothing failed

  Tally tally;  // of the computed elements

  std::string why_unsupported;  // in the target's words, if it gave any
};

// It reads only its arguments, and calls nothing of the target's. `comparison` has been given
// `call` and `expectation`.
Outcome judge(const Case& call, const Expectation& expectation, const Contract& contract,
              const Contents& inputs, const Observation& observation, Comparison& comparison);

}  // namespace stridewise::suite

// Joins libFuzzer to cases: the mutator behind its hooks, and classes of input as coverage.
#pragma once

#include <string>

#include "fuzz/mutator.h"
#include "oracles/spec/features.h"

namespace stridewise::suite {

// libFuzzer's hooks are global functions, so there is one mutator for the process.
void use_mutator(Mutator mutator);
const Mutator& current_mutator();

// False while the engine is still reading its corpus.
bool has_begun_mutating();

// Makes a new rule or class of input as interesting as new code. It is all that steers the engine
// when the target has no instrumentation.
void steer_by(const Case& call, const Expectation& expectation, const FeatureSet& classes,
              bool accepted);

}  // namespace stridewise::suite

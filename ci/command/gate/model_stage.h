// The stage that makes a model's own calls, and what a run says about the model.
#pragma once

#include "ci/command/gate/result.h"
#include "ci/command/gate/stage_worker.h"

namespace stridewise::suite {

// Each call is made so many times, whatever the budget: on ordinary values, then on unusual ones.
constexpr int64_t kLeastModelRounds = 2;

// Keeps the calls that this run can make, and holds the target to taking them.
Model model_for_run(const GateOptions& options, Contract& contract);

// `in_hand` tells the supervisor which call a failure is of.
void run_model(StageWorker& stage_worker, StoredLine& in_hand);

// By the origins of the cases that failed with a symptom.
ModelReach reach_of(const GateOptions& options, std::span<const StoredCase> stored);

// Sums the model up, and marks the titles of the findings that it reaches.
void note_model(const GateOptions& options, Model model, GateResult& result);

}  // namespace stridewise::suite

// The sources of cases that a worker runs. Each goes on where a dead worker left off.
#pragma once

#include "ci/command/gate/stage_worker.h"
#include "properties/enumeration.h"
#include "properties/laws/law.h"

namespace stridewise::suite {

// How far one worker has come in the enumeration of one operator. It lies in shared memory.
struct EnumerationCursor {
  Odometer odometer;
  int64_t passed = 0;  // how many of this shard's calls
};

// The laws that call only the run's operators. The properties stage takes them in turn.
std::vector<Law> laws_about(const Run& run);

// These return when the source is used up; StageWorker ends the worker when the allowance is.
void run_survey(StageWorker& stage_worker);
void run_enumeration(StageWorker& stage_worker, std::span<EnumerationCursor> cursors);
[[noreturn]] void run_limits(StageWorker& stage_worker);
void run_large(StageWorker& stage_worker);

// Throws LawBroken if a law fails although each of its calls matched its spec.
void run_properties(StageWorker& stage_worker);

// `folder` holds libFuzzer's corpus, one case a file, for all workers.
[[noreturn]] void run_fuzzing(StageWorker& stage_worker, const std::string& folder);

}  // namespace stridewise::suite

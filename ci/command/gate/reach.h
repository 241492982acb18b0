// Reads from the counters what a run reached, and whether that is enough for it to pass.
#pragma once

#include "ci/command/gate/result.h"
#include "ci/command/gate/stage_worker.h"

namespace stridewise::suite {

// Fills in the operators and variants of `result`.
void read_counters(const Run& run, GateResult& result);

// Points to the declarations for kernels that have no checks, if the target seems to lack one.
void note_if_nothing_is_refused(GateResult& result);

// Notes the classes of input in which every case failed, since a further bug there cannot show.
void note_masked_classes(GateResult& result);

// Why a whole run reached too little, whether it ran in one piece or was merged.
std::vector<std::string> gaps_in_reach(const GateResult& result);

// Of those gaps, the ones that do not come of being only a part. `stored_cases` is how many the
// whole run has to replay.
std::vector<std::string> gaps_in_shard(const GateResult& result, int64_t stored_cases);

}  // namespace stridewise::suite

// The stage that runs stored cases. Cases that stand together in a file run in order in one worker.
#pragma once

#include "ci/command/gate/stage_worker.h"
#include "oracles/case/case_file.h"

namespace stridewise::suite {

// How far one worker has read the files. It lies in shared memory, for the worker's successor.
struct ReplayCursor {
  size_t file = 0;
  CaseFile::Position position;
  bool is_in_sequence = false;
  std::optional<size_t> variant;  // that the sequence asks for

  // Workers claim batches: a sequence, or some consecutive cases of one file.
  int64_t batch = -1;
  int64_t claimed_batch = -1;
  int64_t room = 0;  // how many more cases the batch takes

  StoredLine in_hand;
};

// Returns when the files are used up.
void run_replay(StageWorker& stage_worker, ReplayCursor& cursor);

}  // namespace stridewise::suite

// Joins the results of a run's shards into the result of the whole.
#pragma once

#include "ci/command/gate/result.h"

namespace stridewise::suite {

struct ShardResult {
  std::string path;  // of its report, for messages
  GateResult result;
};

// The result has a gap for each shard that is missing, doubled, or of another run than most are,
// and for what all of them together did not reach. `gaps` are those that the caller knows of.
GateResult merge_shards(std::vector<ShardResult> shards, std::vector<std::string> gaps);

}  // namespace stridewise::suite

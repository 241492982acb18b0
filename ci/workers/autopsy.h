// Works out, from how a worker ended and what it last printed, what its target did.
#pragma once

#include "ci/workers/worker.h"
#include "oracles/judge/failure.h"

namespace stridewise::suite {

// `worker` must have ended, and not in order.
Failure failure_of(Worker& worker);

// The last few lines of some output, safe to show.
std::string last_lines(std::string_view output);

// "function at file:line" for each frame, as far as llvm-symbolizer can tell.
std::vector<std::string> symbolize(const std::vector<Frame>& stack, Crew& crew, Worker& helper);

}  // namespace stridewise::suite

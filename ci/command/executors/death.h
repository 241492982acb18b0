// Works out, from how a worker ended and what it last printed, what its target did.
#pragma once

#include "ci/command/executors/worker.h"
#include "oracles/target/failure.h"

namespace stridewise::suite {

// `worker` must have ended, and not in order.
Failure failure_of(Worker& worker);

// The same for a server's session, which exited or was signalled.
Failure failure_of(Ending ending, std::string_view output);

// Notes in a failure what the target printed last, and takes its site from an abort's message.
void add_output(Failure& failure, std::string_view output);

}  // namespace stridewise::suite

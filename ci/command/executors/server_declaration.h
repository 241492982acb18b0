// Opens a session with a server, and reads what its target declares.
#pragma once

#include "ci/command/executors/server_stream.h"
#include "oracles/target/declaration.h"

namespace stridewise::suite {

// Throws what the stream throws, and TargetError for another version or a wrong declaration.
Declaration open_session(ServerStream& stream);

}  // namespace stridewise::suite

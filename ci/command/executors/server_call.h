// Sends a call that is laid out in this process to a server, and copies the reply back into it.
#pragma once

#include "ci/command/executors/server_stream.h"
#include "oracles/target/call_frame.h"

namespace stridewise::suite {

// The same call in its three forms.
struct PreparedCall {
  const Case& call;
  const CaseMemory& memory;
  StridewiseCall& boxed;
};

void put_call(ServerStream& stream, const PreparedCall& prepared, Placement placement);

// What a reply says that has no place in the call or its memory.
struct DoneReply {
  enum FloatMode { Kept, ChangedByCall, ChangedByLoading };

  StridewiseAnswer answer;
  std::string path;
  FloatMode float_mode;
  std::optional<std::string> stray_write;
  std::vector<Ints> result_strides;  // empty for one that is contiguous
};

struct DiedReply {
  int signal;
  int exit_status;
  std::optional<std::string> faulted_at;  // such as "byte 4 past the end of out"
  std::optional<bool> is_write;
  std::vector<Frame> stack;
};

// A failure that only the server could see.
struct FailReply {
  Failure failure;
  bool ends_session;
};

// Each reads what follows its tag. Results are handed to stridewise_return() as contiguous.
DoneReply get_done(ServerStream& stream, const PreparedCall& prepared);
DiedReply get_died(ServerStream& stream, const CaseMemory& memory);
FailReply get_fail(ServerStream& stream);

}  // namespace stridewise::suite

// The executor for a target that is behind the server which a worker holds.
#pragma once

#include "ci/command/executors/server_call.h"
#include "ci/command/executors/worker.h"

namespace stridewise::suite {

// Both are for use in the child only. Should the server itself end, they do not return: the parent
// ends the worker in the same way.

// Throws TargetError.
Declaration declaration_of_server(Worker& worker);

class ServerExecutor : public Executor {
 public:
  // Opens a session. `program` is the file in which to look up the server's stack frames.
  ServerExecutor(Worker& worker, std::string program, const Contract& contract,
                 CallObserver& observer);

  Observation run(const Case& call, const Contents& inputs, Setting setting) override;

 private:
  void exchange(const PreparedCall& prepared, Placement placement, Observation& observation);
  Failure death_of(DiedReply reply) const;

  Worker& worker_;
  std::string program_;
  CallObserver& observer_;
  ServerStream stream_;
  CallFrame frame_;
  DoneReply reply_{};  // to the last call, whose observation points into it
  std::string refusal_log_;
  bool needs_session_ = false;
};

}  // namespace stridewise::suite

#include "ci/command/executors/server_executor.h"

#include <unistd.h>

#include "ci/command/executors/death.h"
#include "ci/command/executors/loading.h"
#include "ci/command/executors/server_declaration.h"
#include "oracles/case/text.h"
#include "oracles/target/library_executor.h"
#include "oracles/target/protected_call.h"

namespace stridewise::suite {
namespace {

ServerStream stream_of(const Worker& worker) {
  return {worker.server()->requests_fd(), worker.server()->replies_fd()};
}

// If `exchange` throws, the server is left in mid-message, and will not be lent again.
template <class Exchange>
void with_server(Mailbox& mailbox, Exchange exchange) {
  mailbox.server_state = ServerState::InExchange;
  try {
    exchange();
  } catch (const ServerGone&) {
    // Only the parent can learn how it ended.
    mailbox.server_state = ServerState::Gone;
    for (;;) pause();
  }
  mailbox.server_state = ServerState::AtRest;
}

Declaration open_watched(ServerStream& stream, Mailbox& mailbox) {
  try {
    return watch_loading(mailbox, [&] {
      Declaration declaration;
      with_server(mailbox, [&] { declaration = open_session(stream); });
      return declaration;
    });
  } catch (const ProtocolError& error) {
    throw TargetError(concat("the target ", error.what(),
                             "; is it linked with the server, and does its runner print nothing?"));
  }
}

}  // namespace

Declaration declaration_of_server(Worker& worker) {
  ServerStream stream = stream_of(worker);
  return open_watched(stream, worker.mailbox());
}

ServerExecutor::ServerExecutor(Worker& worker, std::string program, const Contract& contract,
                               CallObserver& observer)
    : worker_(worker),
      program_(std::move(program)),
      observer_(observer),
      stream_(stream_of(worker)),
      frame_(contract) {
  open_watched(stream_, worker_.mailbox());
}

Failure ServerExecutor::death_of(DiedReply reply) const {
  const std::string output(worker_.recent_output());
  const Ending ending = reply.signal != 0 ? Ending{Ending::Signalled, reply.signal}
                                          : Ending{Ending::Exited, reply.exit_status};
  Failure death = reply.faulted_at ? guard_page_failure(*reply.faulted_at, reply.is_write)
                                   : failure_of(ending, output);
  for (Frame& frame : reply.stack) {
    if (frame.module.empty()) frame.module = program_;
    if (!death.is_from_sanitizer && is_target_module(frame.module)) death.stack.push_back(frame);
  }
  add_output(death, output);
  return death;
}

void ServerExecutor::exchange(const PreparedCall& prepared, Placement placement,
                              Observation& observation) {
  put_call(stream_, prepared, placement);
  const std::string_view tag = stream_.get_tag({"SW-DONE\n", "SW-DIED\n", "SW-FAIL\n"});
  if (tag == "SW-DIED\n") {
    observation.death = death_of(get_died(stream_, prepared.memory));
    return;
  }
  if (tag == "SW-FAIL\n") {
    FailReply reply = get_fail(stream_);
    needs_session_ = reply.ends_session;
    if (reply.failure.kind != Kind::RefusedValid) {
      observation.death = std::move(reply.failure);
      return;
    }
    stridewise_refuse(&prepared.boxed, reply.failure.message.c_str());
    observation.log = refusal_log_ = std::move(reply.failure.log);
    return;
  }
  reply_ = get_done(stream_, prepared);
  needs_session_ = reply_.float_mode == DoneReply::ChangedByCall;
  observation.answer = reply_.answer;
  if (!reply_.path.empty()) observation.path = reply_.path.c_str();
  if (reply_.float_mode == DoneReply::Kept) return;
  observation.other_failures.push_back(
      changed_float_mode(reply_.float_mode == DoneReply::ChangedByLoading));
}

Observation ServerExecutor::run(const Case& call, const Contents& inputs, Setting setting) {
  if (needs_session_) open_watched(stream_, worker_.mailbox());
  const PreparedCall prepared{call, frame_.memory(), frame_.prepare(call, inputs, setting)};
  Observation observation;
  reply_ = {};
  needs_session_ = true;
  observer_.entering(setting.variant);
  try {
    with_server(worker_.mailbox(), [&] { exchange(prepared, setting.placement, observation); });
  } catch (const ProtocolError& error) {
    observation.death = {.message = error.what(),
                         .costly = true,
                         .effect = "breaks the server's protocol",
                         .site = {.says = "a broken reply"}};
  }
  observer_.left(observation);

  frame_.observe(observation);
  if (reply_.stray_write) observation.memory.stray_write = reply_.stray_write;
  if (!frame_.returns_results()) return observation;
  for (size_t i = 0; i < std::min(reply_.result_strides.size(), observation.outs.size()); ++i) {
    if (!reply_.result_strides[i].empty()) observation.outs[i].strides = reply_.result_strides[i];
  }
  return observation;
}

}  // namespace stridewise::suite

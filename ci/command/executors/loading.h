// Times the loading of a target, which runs the target's own code as a call does.
#pragma once

#include "ci/command/executors/worker.h"

namespace stridewise::suite {

constexpr double kLoadSeconds = 30;

template <class Load>
auto watch_loading(Mailbox& mailbox, Load load) {
  const double limit = mailbox.limit_seconds.exchange(kLoadSeconds);
  ++mailbox.pulse;
  auto loaded = load();
  ++mailbox.pulse;
  mailbox.limit_seconds = limit;
  return loaded;
}

}  // namespace stridewise::suite

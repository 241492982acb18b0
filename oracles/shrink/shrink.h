// Reduces a failing case to a minimal one with the same fault.
#pragma once

#include <functional>
#include <optional>

#include "oracles/case/case.h"
#include "oracles/judge/failure.h"

namespace stridewise::suite {

// A case, with its outs, and how it failed.
struct FailingCase {
  Case call;
  Failure failure;
};

// Runs a case. Nothing means that it passed, or could not be sent.
using Probe = std::function<std::optional<Failure>(const Case&)>;

struct ShrinkOptions {
  // An invalid call keeps its rule, and by default may show it in any way.
  bool keep_kind = false;

  // Is asked between steps; true ends the search with the best so far.
  std::function<bool()> should_stop;
};

// Removes each trait first, and never gains one. A valid call keeps its kind of failure. An
// invalid one keeps its rule, or turns valid if it then fails at the same place.
FailingCase shrink(FailingCase start, const Probe& probe, const ShrinkOptions& options = {});

}  // namespace stridewise::suite

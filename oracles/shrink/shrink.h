// Reduces a failing case to a minimal one with the same fault.
#pragma once

#include <functional>
#include <optional>

#include "oracles/case/case.h"
#include "oracles/target/failure.h"

namespace stridewise::suite {

// A case, with its outs, and how it failed.
struct FailingCase {
  Case call;
  Failure failure;
};

// Runs a case. Nothing means that it passed, or could not be sent.
using Probe = std::function<std::optional<Failure>(const Case&)>;

// Removes each trait first, and never gains one. The call keeps failing in the same way and at the
// same place. An invalid one keeps its rule, or turns valid if that dies there too.
//
// `should_stop` is asked between steps; true ends the search with the best so far.
FailingCase shrink(FailingCase start, const Probe& probe,
                   const std::function<bool()>& should_stop = {});

}  // namespace stridewise::suite

// RapidCheck generators of whole calls, which shrink as the gate's do and print as case text.
#pragma once

#include <rapidcheck.h>

#include "oracles/case/case.h"
#include "oracles/target/contract.h"

namespace stridewise::suite {

// What the library declares as a target. The generators give only calls that it may be sent.
const Contract& library_contract();

// Calls of the operator, with their outs, that a kernel must accept.
rc::Gen<Case> valid_calls(std::string_view op);

// The same, but about a third break one rule.
rc::Gen<Case> any_calls(std::string_view op);

// RapidCheck prints a counterexample with this, so `stridewise replay` can read it.
void showValue(const Case& call, std::ostream& stream);  // NOLINT(*-naming): RapidCheck's name.

}  // namespace stridewise::suite

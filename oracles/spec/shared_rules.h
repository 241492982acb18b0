// Applies a spec and the shared rules to a call.
#pragma once

#include "oracles/spec/expectation.h"

namespace stridewise::suite {

// What must happen to a call: its spec's answer, within the shared rules. A call without an out
// is judged as if it had the one that with_default_outs() supplies.
Expectation expect(const Case& call);

// The spec's answer alone, or a refusal if an input is malformed. The outs play no part.
Expectation expect_of_inputs(const Case& call);

// The rule that a malformed tensor breaks, or "". Null data is judged elsewhere.
std::string_view metadata_fault(const Tensor& tensor);

// The rule that a result breaks by its rank or sizes alone, or "".
std::string_view limit_fault(const Result& result);

Dtype result_dtype(const Case& call, const Expectation& expectation, size_t result = 0);

}  // namespace stridewise::suite

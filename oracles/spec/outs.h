// Makes the outs that a call is given when nobody wrote them down.
#pragma once

#include "oracles/spec/expectation.h"

namespace stridewise::suite {

// A static out that fits `result`, which must be within the limits on rank and sizes. It is
// contiguous unless the operator asks for a layout.
Tensor exact_out(const Case& call, const Expectation& expectation, const Result& result);

// A dynamic, contiguous out with more room than a small invalid call could want, so that only the
// broken rule stands in the kernel's way.
Tensor roomy_out(const Case& call, Dtype dtype, int64_t rank);

// The rank that a kernel would likely give the result of an invalid call.
int64_t likely_out_rank(const Case& call);

// After an out was given another dtype, makes the argument that it follows, if any, ask for that.
void ask_for_out_dtype(Case& call);

// The call with exact outs, or roomy ones if it is invalid. One that has outs keeps them, and they
// then stand in for a `dtype` of none.
Case with_default_outs(Case call);

// The call with its data in one dtype, and its outs in those that follow from that.
Case with_data_in(Case call, Dtype dtype);

// The bytes of a call with outs, or what its bounds cost if that is more.
Wide cost_in_bytes(const Case& call);

// with_default_outs(), throwing InputError if the tensors need more than `max_bytes`, or there
// would be too many.
Case ready_to_run(Case call, Wide max_bytes = kDefaultMaxCaseBytes);

}  // namespace stridewise::suite

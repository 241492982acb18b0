// The rules about tensors, limits and outs that hold for every operator.
#pragma once

#include <span>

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

Dtype result_dtype(const Case& call, const Expectation& expectation);

// Every rule that a call of the operator can break: its own, then the shared ones.
const std::vector<Rule>& rules_of(const Spec& spec);

// What a valid call keeps to under the named rule.
std::string_view demand_of(const Spec& spec, std::string_view rule);

// Where a tensor's data starts: so many bytes from the start of a tensor that is not an alias.
struct Address {
  int64_t root;
  Wide offset_bytes;
};
Address address_of(const Case& call, int64_t number);

// Whether any out shares bytes with another tensor, when each out is `out_bytes[i]` long.
bool outs_overlap(const Case& call, std::span<const Wide> out_bytes);

}  // namespace stridewise::suite

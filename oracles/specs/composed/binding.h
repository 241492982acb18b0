// Makes a call of one of the suite's operators from the operands of a step.
#pragma once

#include "oracles/spec/registry.h"
#include "oracles/specs/composed/value.h"

namespace stridewise::suite::specs::composed {

// The dtype in whose arithmetic a step works on such data.
Dtype working_dtype_for(Dtype dtype);

struct BoundStep {
  Case call;                        // with no outs, and with each float dtype a working one
  Pooled<const Value*> inputs;      // for each of its tensors a tensor, a number, or none
  std::optional<Dtype> real_dtype;  // that a float result has in the definition
};

// Takes the first overload that the operands suit. They must outlive the result. Throws StepError.
BoundStep bind(std::span<const Spec* const> overloads, const Operands& operands);

}  // namespace stridewise::suite::specs::composed

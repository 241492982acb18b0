// RapidCheck generators of shapes, dim orders and the tensors that have them.
#pragma once

#include <rapidcheck.h>

#include "oracles/case/tensor.h"

namespace stridewise::suite {

// `rank` sizes, mostly from 0 to 5, and now and then negative or huge. Each fits int32.
rc::Gen<Ints> any_shapes(int64_t rank);

// Permutations of `rank` dimensions, which shrink towards the contiguous order.
rc::Gen<Ints> dim_orders(int64_t rank);

// Small, well-formed tensors in any dim order. They shrink a dimension at a time.
rc::Gen<Tensor> tensors();

// The same, but about half are malformed, huge, misaligned or without data.
rc::Gen<Tensor> any_tensors();

// RapidCheck prints a counterexample with this, as the case that clones the tensor.
void showValue(const Tensor& tensor, std::ostream& stream);  // NOLINT(*-naming): RapidCheck's name.

}  // namespace stridewise::suite

// The families of operators. Each runs the chosen kernel on a valid call, and fills its outs.
#pragma once

#include "kernels.h"
#include "tensor.h"

namespace numeric {

// Whether to compute in double rather than in float.
inline bool in_double(const StridewiseCall& call) {
  return tensor_at(call, 0).dtype == STRIDEWISE_FLOAT64 || kChosen.name.ends_with("_in_double");
}

void unary(const StridewiseCall& call);
void activation(const StridewiseCall& call);
void glu(const StridewiseCall& call);
void binary(const StridewiseCall& call);
void comparison(const StridewiseCall& call);
void where(const StridewiseCall& call);
void integer_arithmetic(const StridewiseCall& call);
void reduction(const StridewiseCall& call);
void cumsum(const StridewiseCall& call);
void extreme(const StridewiseCall& call);
void variance(const StridewiseCall& call);
void norm(const StridewiseCall& call);
void softmax(const StridewiseCall& call);
void matmul(const StridewiseCall& call);

}  // namespace numeric

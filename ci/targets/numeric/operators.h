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
void convolution(const StridewiseCall& call);
void avg_pool(const StridewiseCall& call);
void max_pool(const StridewiseCall& call);
void index_tensor(const StridewiseCall& call);
void embedding(const StridewiseCall& call);
void index_put(const StridewiseCall& call);
void scatter(const StridewiseCall& call);
void topk(const StridewiseCall& call);
void nonzero(const StridewiseCall& call);
void masked_select(const StridewiseCall& call);
void tril(const StridewiseCall& call);
void arange(const StridewiseCall& call);
void full(const StridewiseCall& call);
void random_fill(const StridewiseCall& call);
void dropout(const StridewiseCall& call);
void upsample_bilinear(const StridewiseCall& call);
void upsample_nearest(const StridewiseCall& call);
void grid_sampler(const StridewiseCall& call);
void cdist(const StridewiseCall& call);
void fft_r2c(const StridewiseCall& call);
void quantize(const StridewiseCall& call);
void dequantize(const StridewiseCall& call);
void choose_qparams(const StridewiseCall& call);
void embedding_4bit(const StridewiseCall& call);

}  // namespace numeric

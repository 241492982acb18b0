// Comparisons, and the choice between two tensors. A double holds every operand exactly.
#include <cmath>
#include <stdexcept>

#include "operators.h"
#include "shapes.h"

namespace numeric {
namespace {

using enum Kernel;

// PyTorch's promotion of two floating tensors, in which one of rank 0 gives way.
int32_t promoted_dtype(const StridewiseTensor& a, const StridewiseTensor& b) {
  if ((a.rank == 0) != (b.rank == 0)) return a.rank == 0 ? b.dtype : a.dtype;
  if (a.dtype == b.dtype) return a.dtype;
  const bool wide = a.dtype == STRIDEWISE_FLOAT64 || b.dtype == STRIDEWISE_FLOAT64;
  return wide ? STRIDEWISE_FLOAT64 : STRIDEWISE_FLOAT32;
}

// PyTorch converts a double to a 16-bit dtype by way of float.
double promote(int32_t dtype, double x) {
  return dtype == STRIDEWISE_FLOAT64 ? x : narrow(dtype, static_cast<float>(x));
}

bool compare(double a, double b) {
  // clang-format off
  switch (kChosen.kernel) {
    case eq_plain: return a == b;
    case eq_subtracts: return a - b == 0;
    case eq_with_tolerance: return a == b || std::abs(a - b) < 1e-8;
    case lt_plain: case le_scalar_strict: return a < b;
    case lt_negates_ge: return !std::isgreaterequal(a, b);
    case le_scalar_plain: return a <= b;
    default: throw std::logic_error("the kernel has no formula");
  }
  // clang-format on
}

}  // namespace

void comparison(const StridewiseCall& call) {
  const StridewiseTensor& self = tensor_at(call, 0);
  const bool two_tensors = call.arguments[1].kind == STRIDEWISE_ARGUMENT_TENSOR;
  const StridewiseTensor& other = two_tensors ? tensor_at(call, 1) : self;
  const int32_t dtype = promoted_dtype(self, other);
  const Sizes sizes = broadcast_sizes(sizes_of(self), sizes_of(other));
  std::vector<double> a = expand<double>(self, sizes);
  const std::vector<double> b = two_tensors ? expand<double>(other, sizes)
                                            : std::vector(a.size(), scalar_at<double>(call, 1));
  for (size_t i = 0; i < a.size(); ++i) {
    a[i] = compare(promote(dtype, a[i]), promote(dtype, b[i])) ? 1 : 0;
  }
  store(call.outs[0], sizes, a);
}

void where(const StridewiseCall& call) {
  Sizes sizes;
  for (size_t place = 0; place < 3; ++place) {
    sizes = broadcast_sizes(sizes, sizes_of(tensor_at(call, place)));
  }
  const int32_t dtype = promoted_dtype(tensor_at(call, 1), tensor_at(call, 2));
  const std::vector<double> c = expand<double>(tensor_at(call, 0), sizes);
  const std::vector<double> a = expand<double>(tensor_at(call, 1), sizes);
  const std::vector<double> b = expand<double>(tensor_at(call, 2), sizes);
  std::vector<double> result(c.size());
  for (size_t i = 0; i < c.size(); ++i) {
    const double chosen = c[i] != 0 ? a[i] : b[i];
    result[i] = promote(dtype, on(where_blends) ? c[i] * a[i] + (1 - c[i]) * b[i] : chosen);
  }
  store(call.outs[0], sizes, result);
}

}  // namespace numeric

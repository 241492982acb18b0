// The variance of each row, with or without its mean.
#include "moments.h"
#include "operators.h"

namespace numeric {
namespace {

using enum Kernel;

template <typename T>
void variance_in(const StridewiseCall& call) {
  const StridewiseTensor& self = tensor_at(call, 0);
  const Rows rows = rows_of(call, scalar_at<bool>(call, 3));
  double correction = scalar_at(call, 2, 1.0);
  if (on(var_correction_as_flag) && correction != 0) correction = 1;
  auto divisor = static_cast<T>(static_cast<double>(rows.length) - correction);
  if (rows.length == 0 || (divisor < 0 && !on(var_negative_divisor))) divisor = 0;

  const std::vector<T> x = gather<T>(self, rows.offsets);
  std::vector<T> variances(rows.count);
  std::vector<T> means(rows.count);
  for (size_t row = 0; row < rows.count; ++row) {
    const Moments<T> moments = moments_of(self.dtype, rows.at(x, row));
    variances[row] = moments.squares / divisor;
    means[row] = moments.mean;
  }
  store(call.outs[0], rows.reduced_sizes, variances);
  if (call.out_count > 1) store(call.outs[1], rows.reduced_sizes, means);
}

}  // namespace

void variance(const StridewiseCall& call) {
  in_double(call) ? variance_in<double>(call) : variance_in<float>(call);
}

}  // namespace numeric

// The lower triangle of each matrix.
#include "operators.h"
#include "shapes.h"

namespace numeric {

void tril(const StridewiseCall& call) {
  using enum Kernel;
  const StridewiseTensor& self = tensor_at(call, 0);
  const int64_t height = self.sizes[self.rank - 2];
  const int64_t width = self.sizes[self.rank - 1];
  auto diagonal = scalar_at<int64_t>(call, 1);
  if (on(tril_diagonal_in_32_bits)) diagonal = static_cast<int32_t>(diagonal);
  if (on(tril_clamps_by_height)) diagonal = std::min(diagonal, height);
  const auto is_kept = [&](int64_t i) { return i % width - i / width % height <= diagonal; };
  if (on(tril_multiplies) && is_floating(self.dtype)) {
    std::vector<double> x = load<double>(self);
    for (int64_t i = 0; i < std::ssize(x); ++i) {
      if (!is_kept(i)) x[i] = x[i] * 0 + 0;
    }
    return store(call.outs[0], sizes_of(self), x);
  }
  std::vector<Bits> x = load<Bits>(self);
  for (int64_t i = 0; i < std::ssize(x); ++i) {
    if (!is_kept(i)) x[i] = {};
  }
  store(call.outs[0], sizes_of(self), x);
}

}  // namespace numeric

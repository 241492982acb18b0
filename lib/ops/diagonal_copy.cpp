#include <algorithm>

#include "ops/kernel.h"

namespace stridewise {

Tensor& diagonal_copy_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t offset,
                          int64_t dim1, int64_t dim2, Tensor& out) {
  if (!check_input(ctx, "self", self)) return out;
  const auto row = wrap_dim(ctx, "dim1", dim1, rank_or_one(self));
  if (!row) return out;
  const auto column = wrap_dim(ctx, "dim2", dim2, rank_or_one(self));
  if (!column) return out;
  if (*row == *column) {
    return refuse(ctx, out, {"dim1", Rule::DistinctDims, *row},
                  {" = ", dim1, " and dim2 = ", dim2, " must be different dimensions"});
  }

  const int64_t rows = self.size(*row);
  const int64_t columns = self.size(*column);
  const int64_t shift = std::clamp(offset, -rows, columns);
  const int64_t first_row = shift < 0 ? -shift : 0;
  const int64_t first_column = shift > 0 ? shift : 0;
  const int64_t length = std::min(rows - first_row, columns - first_column);

  View from(self);
  from.slice(*row, first_row, length).slice(*column, first_column, length);
  from.append(length, from.stride(*row) + from.stride(*column));
  from.select(std::max(*row, *column), 0).select(std::min(*row, *column), 0);
  return copy_view(ctx, self, from, out);
}

}  // namespace stridewise

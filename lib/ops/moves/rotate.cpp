#include "ops/moves/rotate.h"

#include "ops/checks/shape.h"
#include "ops/moves/boxes.h"

namespace stridewise::internal {
namespace {

struct Rotation {
  // Picks the segments of the first `rank` dimensions, the last of them first.
  void visit(size_t rank, int64_t carry) {
    if (rank == 0) return copy_box(ctx, to, from, box);
    const size_t dim = rank - 1;
    const int64_t size = to.size(dim);
    const int64_t shift = shifts[dim] + carry;
    // Swapping two positions is a flip, which spares doubling the number of boxes.
    if (size == 2 && shift == 1 && !carries) {
      box[dim] = {0, 2, 1, -1};
      return visit(dim, 0);
    }
    if (shift > 0) {
      box[dim] = {0, shift, size - shift, 1};
      visit(dim, carries ? 1 : 0);
    }
    if (shift < size) {
      box[dim] = {shift, size - shift, 0, 1};
      visit(dim, 0);
    }
  }

  const KernelRuntimeContext& ctx;
  const View& to;
  const View& from;
  IntArrayRef shifts;
  // Whether an element that wraps round moves one further along the dimension before.
  bool carries;
  Segment box[kTensorDimensionLimit] = {};
};

}  // namespace

void rotate_dims(const KernelRuntimeContext& ctx, const Tensor& to, const Tensor& from,
                 IntArrayRef shifts) {
  Rotation{ctx, View(to), View(from), shifts, false}.visit(to.rank(), 0);
}

void rotate_flat(const KernelRuntimeContext& ctx, const Tensor& to, const Tensor& from,
                 int64_t shift) {
  // Neighbours in both tensors become one dimension, so contiguous tensors take two copies.
  View merged_to(to.const_data_ptr(), to.element_size());
  View merged_from(from.const_data_ptr(), from.element_size());
  for (size_t dim = 0; dim < to.rank(); ++dim) {
    int64_t size = to.size(dim);
    if (size == 1) continue;
    if (const size_t rank = merged_to.rank();
        rank > 0 && merged_to.stride(rank - 1) == size * to.stride(dim) &&
        merged_from.stride(rank - 1) == size * from.stride(dim)) {
      size *= merged_to.size(rank - 1);
      merged_to.select(rank - 1, 0);
      merged_from.select(rank - 1, 0);
    }
    merged_to.append(size, to.stride(dim));
    merged_from.append(size, from.stride(dim));
  }

  // A row-major position is a number with a digit per dimension, and the shift is added to it.
  Shape digits;
  for (size_t dim = merged_to.rank(); dim > 0; --dim) {
    digits.insert(0, shift % merged_to.size(dim - 1));
    shift /= merged_to.size(dim - 1);
  }
  Rotation{ctx, merged_to, merged_from, digits, true}.visit(merged_to.rank(), 0);
}

}  // namespace stridewise::internal

#include "ops/moves/reshape.h"

#include <algorithm>
#include <numeric>

#include "copy/copy.h"

namespace stridewise::internal {
namespace {

// Planning a copy costs about as much as running a planned one this many times.
constexpr Index kRunWorthPlanning = 8;

// The dimensions of one tensor that are not yet paired with the other's, and a position in them.
class Unpaired {
 public:
  // Drops dimensions of size 1 and merges those that are neighbours in memory.
  explicit Unpaired(const Tensor& tensor) {
    for (size_t dim = 0; dim < tensor.rank(); ++dim) {
      Index size = tensor.size(dim);
      if (size == 1) continue;
      if (!empty() && inner().stride == size * tensor.stride(dim)) size *= dims_[--end_].size;
      dims_[end_++] = {size, tensor.stride(dim), 0};
    }
  }

  bool empty() const { return begin_ == end_; }
  Index inner_size() const { return inner().size; }
  Index inner_stride() const { return inner().stride; }
  Index outer_size() const { return dims_[begin_].size; }

  // Each of these cuts a dimension of `size` off one end, and returns its stride.
  Index take_inner(Index size) {
    Dimension& dim = dims_[end_ - 1];
    const Index stride = dim.stride;
    dim = {dim.size / size, stride * size, 0};
    if (dim.size == 1) --end_;
    return stride;
  }
  Index take_outer(Index size) {
    Dimension& dim = dims_[begin_];
    dim.size /= size;
    if (dim.size == 1) ++begin_;
    return dim.stride * dim.size;
  }

  Index offset() const { return offset_; }
  Index left_in_row() const { return inner().size - inner().position; }

  // Moves on by at most `left_in_row()`. Returns false at the end of the last row.
  bool advance(Index count) {
    for (size_t place = end_; place > begin_; --place, count = 1) {
      Dimension& dim = dims_[place - 1];
      if (dim.position + count < dim.size) {
        dim.position += count;
        offset_ += count * dim.stride;
        return true;
      }
      offset_ -= dim.position * dim.stride;
      dim.position = 0;
    }
    return false;
  }

 private:
  struct Dimension {
    Index size;
    Index stride;
    Index position;
  };

  const Dimension& inner() const { return dims_[end_ - 1]; }

  Dimension dims_[kTensorDimensionLimit] = {};
  size_t begin_ = 0;
  size_t end_ = 0;
  Index offset_ = 0;
};

// Walks both tensors, and copies the paired dimensions for each run that ends a row in neither.
void copy_runs(const KernelRuntimeContext& ctx, const View& to, const View& from, Unpaired& to_rest,
               Unpaired& from_rest) {
  const PlannedCopy paired(ctx, to, from);
  const Index to_stride = to_rest.inner_stride();
  const Index from_stride = from_rest.inner_stride();
  for (bool more = true; more;) {
    const Index run = std::min(to_rest.left_in_row(), from_rest.left_in_row());
    if (run >= kRunWorthPlanning) {
      copy(ctx, View(to).advance(to_rest.offset()).append(run, to_stride),
           View(from).advance(from_rest.offset()).append(run, from_stride));
    } else {
      for (Index i = 0; i < run; ++i) {
        paired.run(ctx, to.data() + (to_rest.offset() + i * to_stride) * to.element_bytes(),
                   from.data() + (from_rest.offset() + i * from_stride) * to.element_bytes());
      }
    }
    from_rest.advance(run);
    more = to_rest.advance(run);
  }
}

}  // namespace

void copy_reshaped(const KernelRuntimeContext& ctx, const Tensor& to, const Tensor& from) {
  if (to.numel() == 0) return;
  Unpaired to_rest(to);
  Unpaired from_rest(from);
  View paired_to(to.const_data_ptr(), to.element_size());
  View paired_from(from.const_data_ptr(), from.element_size());

  // A factor that both innermost sizes have, or both outermost, is a dimension of both tensors.
  // The views keep room for the dimension that the walk adds.
  while (!to_rest.empty() && paired_to.rank() + 1 < kMaxViewRank) {
    if (const Index inner = std::gcd(to_rest.inner_size(), from_rest.inner_size()); inner > 1) {
      paired_to.insert(0, inner, to_rest.take_inner(inner));
      paired_from.insert(0, inner, from_rest.take_inner(inner));
    } else if (const Index outer = std::gcd(to_rest.outer_size(), from_rest.outer_size());
               outer > 1) {
      paired_to.insert(0, outer, to_rest.take_outer(outer));
      paired_from.insert(0, outer, from_rest.take_outer(outer));
    } else {
      break;
    }
  }
  if (to_rest.empty()) return copy(ctx, paired_to, paired_from);
  copy_runs(ctx, paired_to, paired_from, to_rest, from_rest);
}

}  // namespace stridewise::internal

#include "ops/families/edge_pads.h"

#include <algorithm>

#include "ops/checks/outs.h"
#include "ops/moves/boxes.h"
#include "tensor/layout.h"

namespace stridewise::internal {
namespace {

// Three padded dimensions, the channels and the batch.
constexpr size_t kMaxPaddedRank = 5;

bool check_padded_input(KernelRuntimeContext& ctx, const Tensor& self, size_t padded_dims) {
  if (!check_input(ctx, "self", self)) return false;
  const auto unbatched = static_cast<int64_t>(padded_dims) + 1;
  if (!check_rank(ctx, "self", self, {unbatched, unbatched + 1})) return false;
  for (size_t dim = self.rank() - padded_dims - 1; dim < self.rank(); ++dim) {
    if (self.size(dim) == 0) {
      return refuse(ctx, {"self", Rule::Sizes},
                    {" has sizes ", self.sizes(), ", but only a batch size may be 0"});
    }
  }
  return true;
}

// `sizes` starts as the input's.
bool add_padding(KernelRuntimeContext& ctx, Edge edge, IntArrayRef padding, Shape& sizes) {
  // PyTorch lets a reflection crop some of its dimensions to nothing, though not all.
  const int64_t least = edge == Edge::Reflect ? 0 : 1;
  bool any_left = false;
  for (size_t pair = 0; pair < padding.size(); pair += 2) {
    int64_t& size = sizes[sizes.size() - 1 - pair / 2];
    if (edge == Edge::Reflect && std::max(padding[pair], padding[pair + 1]) >= size) {
      return refuse(ctx, {"padding", Rule::Sizes},
                    {" = ", padding, " must be less than the size it reflects, ", size});
    }
    int64_t added = 0;
    if (__builtin_add_overflow(padding[pair], padding[pair + 1], &added) || added < least - size ||
        added > kMaxSize - size) {
      return refuse(ctx, {"padding", Rule::Sizes},
                    {" = ", padding, " must turn the size ", size, " into one from ", least, " to ",
                     kMaxSize});
    }
    size += added;
    any_left |= size > 0;
  }
  return any_left || refuse(ctx, {"padding", Rule::Sizes},
                            {" = ", padding, " must not crop every padded size to 0"});
}

// What comes before the input, the input, and what comes after it. Cropping may leave any empty.
struct EdgeSegments {
  Segment parts[3];
  size_t count = 0;
};

EdgeSegments find_segments(Edge edge, int64_t size, int64_t before, int64_t after) {
  const int64_t padded = size + (before + after);
  const int64_t begin = std::clamp<int64_t>(before, 0, padded);
  const int64_t end = padded - std::clamp<int64_t>(after, 0, padded);
  const bool reflect = edge == Edge::Reflect;
  const int64_t step = reflect ? -1 : 0;

  EdgeSegments found;
  if (begin > 0) found.parts[found.count++] = {0, begin, reflect ? before : 0, step};
  if (end > begin) found.parts[found.count++] = {begin, end - begin, begin - before, 1};
  if (padded > end) {
    const int64_t first = reflect ? 2 * (size - 1) - (end - before) : size - 1;
    found.parts[found.count++] = {end, padded - end, first, step};
  }
  return found;
}

}  // namespace

Tensor& pad_edges(KernelRuntimeContext& ctx, Edge edge, size_t padded_dims, const Tensor& self,
                  IntArrayRef padding, Tensor& out) {
  if (!check_padded_input(ctx, self, padded_dims)) return out;
  if (padding.size() != 2 * padded_dims) {
    return refuse(ctx, out, {"padding", Rule::Length, padding.size(), exactly(2 * padded_dims)},
                  {" = ", padding, " must have ", 2 * padded_dims, " entries"});
  }
  Shape sizes(self);
  if (!add_padding(ctx, edge, padding, sizes)) return out;
  if (!prepare_out(ctx, out, sizes, self.scalar_type(), {self}) || out.numel() == 0) return out;

  EdgeSegments segments[kMaxPaddedRank];
  size_t boxes = 1;
  for (size_t dim = 0; dim < self.rank(); ++dim) {
    const size_t pair = 2 * (self.rank() - 1 - dim);
    segments[dim] = pair < padding.size()
                        ? find_segments(edge, self.size(dim), padding[pair], padding[pair + 1])
                        : find_segments(edge, self.size(dim), 0, 0);
    boxes *= segments[dim].count;
  }

  // Each choice of one segment per dimension is a box: 27 at most.
  const View to(out);
  const View from(self);
  for (size_t number = 0; number < boxes; ++number) {
    Segment box[kMaxPaddedRank];
    for (size_t dim = self.rank(), rest = number; dim > 0; --dim) {
      const EdgeSegments& choices = segments[dim - 1];
      box[dim - 1] = choices.parts[rest % choices.count];
      rest /= choices.count;
    }
    copy_box(ctx, to, from, box);
  }
  return out;
}

}  // namespace stridewise::internal

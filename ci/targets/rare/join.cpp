// The operators that join tensors, or part one, along a dimension.
#include <algorithm>
#include <map>
#include <span>

#include "faults.h"
#include "operators.h"
#include "walk.h"

namespace rare {
namespace {

bool is_channels_last(const View& view) {
  const Ints& sizes = view.sizes;
  return sizes.size() == 4 && numel(view) > 0 &&
         view.strides == Ints{sizes[1] * sizes[2] * sizes[3], 1, sizes[1] * sizes[3], sizes[1]};
}

// Whether two tensors differ at most in where they start in one storage.
bool alike_in_one_storage(const StridewiseTensor& a, const StridewiseTensor& b) {
  const View first = view_of(a);
  const View second = view_of(b);
  return a.dtype == b.dtype && first.sizes == second.sizes && first.strides == second.strides &&
         first.data + a.capacity * first.element_bytes ==
             second.data + b.capacity * second.element_bytes;
}

// The inputs of cat, but for those of sizes [0], which go with any others.
std::vector<View> inputs_to_join(std::span<const StridewiseTensor> tensors) {
  std::vector<View> inputs;
  const StridewiseTensor* last = nullptr;
  for (const StridewiseTensor& tensor : tensors) {
    if (tensor.rank == 1 && tensor.sizes[0] == 0) continue;
    const bool seen =
        on(Fault::cat_ignores_start) && last != nullptr && alike_in_one_storage(*last, tensor);
    if (!seen) last = &tensor;
    inputs.push_back(view_of(*last));
  }
  return inputs;
}

// The sizes of the first input that was split in this way.
Ints cached_sizes(const View& self, size_t dim, Ints key) {
  static std::map<Ints, Ints> programs;
  if (programs.size() == kCachedPrograms) programs.clear();
  key.insert(key.end(), {self.dtype, std::ssize(self.sizes), static_cast<int64_t>(dim)});
  return programs.try_emplace(key, self.sizes).first->second;
}

}  // namespace

void cat(const StridewiseCall& call) {
  std::vector<View> inputs = inputs_to_join({call.arguments[0].tensors, call.arguments[0].count});
  if (inputs.empty()) {
    resized(call.outs[0], {0});
    return;
  }
  Ints sizes = inputs[0].sizes;
  const size_t dim = wrap_dim(call.arguments[1].integer, sizes.size());
  sizes[dim] = 0;
  for (const View& input : inputs) sizes[dim] += input.sizes[dim];
  View out = resized(call.outs[0], sizes);

  if (on(Fault::cat_channels_last_as_contiguous) && numel(out) >= 4096 && is_channels_last(out) &&
      std::ranges::all_of(inputs, is_channels_last)) {
    out = as_contiguous(out);
    for (View& input : inputs) input = as_contiguous(input);
  }
  int64_t start = 0;
  for (const View& input : inputs) {
    copy_view(narrow(out, dim, start, input.sizes[dim]), input);
    start += input.sizes[dim];
  }
}

void split_with_sizes_copy(const StridewiseCall& call) {
  const View self = tensor_argument(call, 0);
  const Ints lengths = ints_argument(call, 1);
  const size_t dim = wrap_dim(call.arguments[2].integer, self.sizes.size());
  Ints copied_sizes = on(Fault::split_caches_sizes) ? cached_sizes(self, dim, lengths) : self.sizes;

  int64_t start = 0;
  for (size_t place = 0; place < lengths.size(); ++place) {
    View piece = narrow(self, dim, start, lengths[place]);
    View out = resized(call.outs[place], piece.sizes);
    start += lengths[place];
    copied_sizes[dim] = lengths[place];
    piece.sizes = out.sizes = copied_sizes;
    if (on(Fault::split_rows_in_15_bits) && dim > 0 && is_contiguous(self) && is_contiguous(out)) {
      piece = flatten(piece, 0, dim);
      out = flatten(out, 0, dim);
      piece.sizes[0] = out.sizes[0] = std::max<int64_t>(static_cast<int16_t>(out.sizes[0]), 0);
    }
    copy_view(out, piece);
  }
}

}  // namespace rare

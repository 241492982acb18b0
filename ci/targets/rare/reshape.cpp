// The operators that pad, permute or repeat one tensor.
#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "faults.h"
#include "operators.h"
#include "walk.h"

namespace rare {
namespace {

using ElementBytes = std::array<char, 8>;

// A scalar as an element of the out.
ElementBytes fill_bytes(const StridewiseArgument& value, const View& out) {
  const bool real = value.kind == STRIDEWISE_ARGUMENT_DOUBLE;
  int64_t bits = real ? std::bit_cast<int64_t>(value.real) : value.integer;
  const int32_t dtype = real ? STRIDEWISE_FLOAT64 : STRIDEWISE_INT64;

  static Ints last_key;
  static ElementBytes last_bytes;
  const Ints key = {dtype, bits, out.element_bytes};
  if (on(Fault::pad_caches_fill) && key == last_key) return last_bytes;

  ElementBytes bytes = {};
  copy_view({bytes.data(), out.dtype, out.element_bytes},
            {reinterpret_cast<char*>(&bits), dtype, sizeof bits});
  last_key = key;
  last_bytes = bytes;
  return bytes;
}

// The strides of the second input that was repeated in this way, once there has been one.
Ints compiled_strides(const View& self, Ints key) {
  struct Program {
    int64_t calls = 0;
    Ints strides;
  };
  static std::map<Ints, Program> programs;
  if (programs.size() == kCachedPrograms) programs.clear();
  key.insert(key.end(), {self.dtype, std::ssize(self.sizes)});
  Program& program = programs[key];
  if (++program.calls <= 2) program.strides = self.strides;
  return program.strides;
}

bool has_dense_rows_in_order(const StridewiseTensor& tensor) {
  return tensor.rank > 0 && tensor.strides[tensor.rank - 1] == 1 &&
         std::is_sorted(tensor.dim_order, tensor.dim_order + tensor.rank);
}

}  // namespace

void constant_pad_nd(const StridewiseCall& call) {
  View self = tensor_argument(call, 0);
  const size_t rank = self.sizes.size();
  Ints pad = ints_argument(call, 1);
  pad.resize(2 * rank);
  const auto before = [&](size_t dim) { return pad[2 * (rank - 1 - dim)]; };
  const auto after = [&](size_t dim) { return pad[2 * (rank - 1 - dim) + 1]; };

  Ints sizes = self.sizes;
  size_t block_dim = 0;  // the first dimension after the last padded one
  for (size_t dim = 0; dim < rank; ++dim) {
    sizes[dim] += before(dim) + after(dim);
    if (before(dim) != 0 || after(dim) != 0) block_dim = dim + 1;
  }
  View out = resized(call.outs[0], sizes);
  if (numel(out) == 0) return;
  const bool copies_blocks =
      block_dim > 0 && block_dim < rank && is_contiguous(self) && is_contiguous(out);

  ElementBytes fill = fill_bytes(call.arguments[2], out);
  copy_view(out, broadcast({fill.data(), out.dtype, out.element_bytes}, sizes));

  for (size_t dim = 0; dim < rank; ++dim) {
    const int64_t first = std::max<int64_t>(-before(dim), 0);
    const int64_t kept = self.sizes[dim] - first + std::min<int64_t>(after(dim), 0);
    if (kept <= 0) return;
    self = narrow(self, dim, first, kept);
    out = narrow(out, dim, first + before(dim), kept);
  }
  if (on(Fault::pad_block_in_16_bits) && copies_blocks) {
    self = flatten(self, block_dim, rank);
    out = flatten(out, block_dim, rank);
    self.sizes.back() = out.sizes.back() = static_cast<uint16_t>(out.sizes.back());
  }
  copy_view(out, self);
}

void permute_copy(const StridewiseCall& call) {
  const View self = tensor_argument(call, 0);
  const Ints dims = ints_argument(call, 1);
  View permuted = self;
  for (size_t place = 0; place < self.sizes.size(); ++place) {
    const size_t dim = wrap_dim(dims[place], self.sizes.size());
    permuted.sizes[place] = self.sizes[dim];
    permuted.strides[place] = self.strides[dim];
  }
  copy_view(resized(call.outs[0], permuted.sizes), permuted);
}

void repeat(const StridewiseCall& call) {
  const StridewiseTensor& tensor = call.arguments[0].tensors[0];
  const Ints repeats = ints_argument(call, 1);
  View self = view_of(tensor);
  Ints self_sizes = self.sizes;
  self_sizes.insert(self_sizes.begin(), repeats.size() - tensor.rank, 1);
  Ints sizes = self_sizes;
  for (size_t dim = 0; dim < sizes.size(); ++dim) sizes[dim] *= repeats[dim];
  const View out = resized(call.outs[0], sizes);
  if (numel(out) == 0) return;

  if (on(Fault::repeat_ignores_row_padding) && has_dense_rows_in_order(tensor)) {
    self = as_contiguous(self);
  }
  if (on(Fault::repeat_compiles_strides)) self.strides = compiled_strides(self, repeats);

  // Each dimension of the out is two: which repeat, and where in it.
  View parted = out;
  parted.sizes = repeats;
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    parted.strides[dim] *= self_sizes[dim];
    parted.sizes.push_back(self_sizes[dim]);
    parted.strides.push_back(out.strides[dim]);
  }
  copy_view(parted, broadcast(self, parted.sizes));
}

}  // namespace rare

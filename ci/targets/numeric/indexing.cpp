// Advanced indexing, for index and index_put, and embedding.
#include "operators.h"
#include "updates.h"

namespace numeric {
namespace {

using enum Kernel;

// What one index tensor adds to the offset in `self`, and the dims that it stands for.
struct IndexTerm {
  Sizes sizes;
  Sizes offsets;
  size_t dims = 1;
};

// The elements that a list of indices selects.
struct Indexed {
  Sizes sizes;
  Offsets offsets;
};

IndexTerm mask_term(const StridewiseTensor& mask, int64_t stride) {
  const Sizes flags = load<int64_t>(on(index_mask_in_memory_order) ? without_strides(mask) : mask);
  Sizes offsets;
  for (int64_t i = 0; i < std::ssize(flags); ++i) {
    if (flags[i] != 0) offsets.push_back(i * stride);
  }
  return {{std::ssize(offsets)}, offsets, mask.rank};
}

IndexTerm integer_term(const StridewiseTensor& index, int64_t size, int64_t first_size,
                       int64_t stride) {
  Sizes offsets = load<int64_t>(index);
  for (int64_t& each : offsets) {
    if (each < 0) each += on(index_wraps_by_first_dim) ? first_size : size;
    each = std::max<int64_t>(0, std::min(each, size - 1)) * stride;
  }
  return {sizes_of(index), offsets};
}

Indexed indexed_by(const StridewiseCall& call) {
  const Sizes self = sizes_of(tensor_at(call, 0));
  const Sizes strides = strides_of(self);
  const StridewiseArgument& list = call.arguments[1];
  std::vector<IndexTerm> terms;
  Sizes common, kept, kept_strides;
  // How many kept dims precede the indices' own. Indices that are not adjacent put theirs first.
  size_t before = 0;
  for (size_t dim = 0, entry = 0; dim < self.size(); ++entry) {
    if (entry >= list.count || list.tensors[entry].dtype == STRIDEWISE_NO_TENSOR) {
      kept.push_back(self[dim]);
      kept_strides.push_back(strides[dim++]);
      continue;
    }
    const StridewiseTensor& index = list.tensors[entry];
    const bool is_mask = index.dtype == STRIDEWISE_BOOL || index.dtype == STRIDEWISE_UINT8;
    if (is_mask && index.rank == 0) continue;
    before = terms.empty() || before == kept.size() ? kept.size() : 0;
    terms.push_back(is_mask ? mask_term(index, strides[dim + index.rank - 1])
                            : integer_term(index, self[dim], self[0], strides[dim]));
    common = broadcast_sizes(common, terms.back().sizes);
    dim += terms.back().dims;
  }

  const auto split = static_cast<ptrdiff_t>(before);
  Indexed result = {kept};
  result.sizes.insert(result.sizes.begin() + split, common.begin(), common.end());
  kept_strides.insert(kept_strides.begin() + split, common.size(), 0);
  result.offsets = walk(result.sizes, kept_strides);
  if (result.offsets.empty()) return result;
  const size_t inner = product_of(Row<int64_t>(kept).subspan(before));
  for (const IndexTerm& term : terms) {
    const Sizes offsets = pick(term.offsets, broadcast_offsets(term.sizes, common));
    for (size_t i = 0; i < result.offsets.size(); ++i)
      result.offsets[i] += offsets[i / inner % offsets.size()];
  }
  return result;
}

}  // namespace

void index_tensor(const StridewiseCall& call) {
  const Indexed chosen = indexed_by(call);
  store(call.outs[0], chosen.sizes, gather<Bits>(tensor_at(call, 0), chosen.offsets));
}

void index_put(const StridewiseCall& call) {
  const Indexed chosen = indexed_by(call);
  const StridewiseTensor& values = tensor_at(call, 2);
  Sizes sizes = sizes_of(values);
  while (sizes.size() > chosen.sizes.size()) sizes.erase(sizes.begin());
  Offsets sources = broadcast_offsets(sizes, chosen.sizes);
  const size_t count = product_of(sizes);
  if (on(index_put_cycles_values)) {
    for (size_t i = 0; i < sources.size(); ++i) sources[i] = i % count;
  }
  const bool fills = on(index_put_scalar_overwrites) && count == 1;
  apply_updates(call, chosen.offsets, values, sources, scalar_at<bool>(call, 3) && !fills);
}

void embedding(const StridewiseCall& call) {
  const StridewiseTensor& weight = tensor_at(call, 0);
  const std::vector<Bits> table = load<Bits>(weight);
  const Sizes indices = load<int64_t>(tensor_at(call, 1));
  const int64_t width = weight.sizes[1];
  Sizes sizes = sizes_of(tensor_at(call, 1));
  sizes.push_back(width);
  std::vector<Bits> result(product_of(sizes));
  for (int64_t i = 0; i < std::ssize(result); ++i) {
    const int64_t row = indices[i / width];
    if (on(embedding_zeroes_padding) && row == scalar_at<int64_t>(call, 2)) continue;
    result[i] = table[row * width + i % width];
  }
  store(call.outs[0], sizes, result);
}

}  // namespace numeric

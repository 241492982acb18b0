// The checks of tensors and outs that all planted kernels share.
#include <numeric>

#include "ci/targets/planted/kernel.h"

namespace stridewise::planted {
namespace {

bool is_dtype(int32_t code) {
  if (planted(empty_unknown_dtype)) return code >= 0 && code <= STRIDEWISE_UINT64;
  return (code >= 0 && code <= STRIDEWISE_BOOL) || code == STRIDEWISE_BFLOAT16 ||
         (code >= STRIDEWISE_FLOAT8_E5M2 && code <= STRIDEWISE_UINT64);
}

bool is_dim_order(const Ints& order, int64_t rank) {
  if (std::ssize(order) != rank) return false;
  if (!std::ranges::all_of(order, [=](int64_t dim) { return dim >= 0 && dim < rank; }))
    return false;
  if (planted(permute_order_by_sum)) {
    return std::reduce(order.begin(), order.end()) == rank * (rank - 1) / 2;
  }
  return std::ranges::all_of(order,
                             [&](int64_t dim) { return std::ranges::count(order, dim) == 1; });
}

struct Bytes {
  const std::byte* start;
  int64_t count;
};

bool overlap(Bytes out, Bytes other) {
  if (out.count <= 0 || other.count <= 0) return false;
  if (planted(slice_scatter_adjacent) && out.start + out.count == other.start) return true;
  return out.start < other.start + other.count && other.start < out.start + out.count;
}

std::vector<Bytes> input_bytes(const Call& call) {
  std::vector<Bytes> inputs;
  for (const StridewiseArgument& argument : std::span(call.arguments, call.argument_count)) {
    if (argument.kind < STRIDEWISE_ARGUMENT_TENSOR) continue;
    const size_t count = argument.kind == STRIDEWISE_ARGUMENT_TENSOR ? 1 : argument.count;
    for (const Tensor& input : std::span(argument.tensors, count)) {
      inputs.push_back({data_of(input), bytes_of(input)});
      if (planted(cat_overlap_with_first)) break;
    }
  }
  return inputs;
}

bool try_resize(Tensor out, const Ints& sizes) {
  if (planted(view_capacity_of_sizes)) out.capacity = numel_of(out);
  if (planted(narrow_capacity_slack) && out.capacity > 0) ++out.capacity;
  if (!stridewise_resize(&out, sizes.data(), sizes.size())) return false;
  if (planted(repeat_stale_strides) && out.dynamic && numel_of(out) > 0) {
    int64_t stride = 1;
    for (size_t dim = out.rank; dim-- > 0; stride *= out.sizes[dim]) out.strides[dim] = stride;
  }
  return true;
}

// The bytes that the result would take in `out`.
Bytes check_fit(Tensor out, const Ints& sizes) {
  Ints trial_sizes = sizes_of(out);
  Ints trial_strides(out.rank);
  if (!planted(split_resizes_early)) {
    out.sizes = trial_sizes.data();
    out.strides = trial_strides.data();
  }
  require(try_resize(out, sizes), "an out cannot take the sizes of its result");
  return {data_of(out), bytes_of(out)};
}

}  // namespace

bool same_layout(const Ints& sizes, Ints first, Ints second) {
  const auto is_one = [&](int64_t dim) { return sizes[dim] == 1; };
  std::erase_if(first, is_one);
  std::erase_if(second, is_one);
  return first == second;
}

void check_metadata(const Tensor& tensor) {
  require(is_dtype(tensor.dtype), "unknown dtype");
  require(tensor.rank <= STRIDEWISE_MAX_RANK, "too many dimensions");
  require(is_dim_order(order_of(tensor), rank_of(tensor)), "bad dim order");
  const auto negatives = std::ranges::count_if(sizes_of(tensor), [](auto n) { return n < 0; });
  require(planted(view_signs_cancel) ? negatives % 2 == 0 : negatives == 0, "a size is negative");
  int64_t stride = 1;
  for (size_t place = tensor.rank; place-- > 0;) {
    const int64_t size = tensor.sizes[tensor.dim_order[place]];
    require(size <= INT32_MAX && stride <= INT32_MAX, "a size or a stride is too large");
    stride *= std::max<int64_t>(size, 1);
  }
  require(tensor.data != nullptr || tensor.capacity == 0, "data is null");
}

void prepare_outs(Call& call, int32_t dtype, const std::vector<Ints>& sizes) {
  require(call.out_count == sizes.size(), "wrong number of outs");
  std::vector<Bytes> taken = input_bytes(call);
  for (size_t i = 0; i < sizes.size(); ++i) {
    const Tensor& out = call.outs[i];
    require(planted(index_dtype_by_width) ? out.element_bytes == tensor_at(call, 0).element_bytes
                                          : out.dtype == dtype,
            "an out has the wrong dtype");
    const Bytes result = check_fit(out, sizes[i]);
    require(std::ranges::none_of(taken, [&](Bytes other) { return overlap(result, other); }),
            "an out overlaps another tensor");
    if (!planted(split_outs_overlap)) taken.push_back(result);
  }
  for (size_t i = 0; i < sizes.size(); ++i) try_resize(call.outs[i], sizes[i]);
}

}  // namespace stridewise::planted

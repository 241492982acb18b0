// scatter and scatter_add, and the updates that they share with index_put.
#include <type_traits>
#include <utility>

#include "operators.h"
#include "updates.h"

namespace numeric {
namespace {

using enum Kernel;

template <typename T>
T updated(int32_t dtype, T old, T value) {
  if constexpr (std::is_same_v<T, Bits>) {
    return value;
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(static_cast<uint64_t>(old) + static_cast<uint64_t>(value));
  } else {
    return on(scatter_add_in_out) ? narrow(dtype, old + value) : old + value;
  }
}

template <typename T>
void update_in(const StridewiseCall& call, const Offsets& targets, const std::vector<T>& values) {
  const StridewiseTensor& self = tensor_at(call, 0);
  std::vector<T> result = load<T>(self);
  // A vector of lanes reads all its old values before it writes any.
  const size_t lanes = on(scatter_add_lanes_collide) ? 8 : 1;
  T old[8] = {};
  for (size_t done = 0; done < targets.size();) {
    const size_t count = done + lanes <= targets.size() ? lanes : 1;
    const size_t first =
        on(scatter_first_wins, scatter_add_reversed) ? targets.size() - 1 - done : done;
    for (size_t i = 0; i < count; ++i) old[i] = result[targets[first + i]];
    for (size_t i = 0; i < count; ++i) {
      result[targets[first + i]] = updated(self.dtype, old[i], values[first + i]);
    }
    done += count;
  }
  store(call.outs[0], sizes_of(self), result);
}

}  // namespace

void apply_updates(const StridewiseCall& call, const Offsets& targets,
                   const StridewiseTensor& values, const Offsets& sources, bool accumulate) {
  if (!accumulate) return update_in(call, targets, gather<Bits>(values, sources));
  const bool through_double = on(scatter_add_through_double) && values.dtype == STRIDEWISE_INT64;
  if (in_double(call) || through_double)
    return update_in(call, targets, gather<double>(values, sources));
  if (is_floating(values.dtype)) return update_in(call, targets, gather<float>(values, sources));
  update_in(call, targets, gather<int64_t>(values, sources));
}

void scatter(const StridewiseCall& call) {
  const StridewiseTensor& index = tensor_at(call, 2);
  const StridewiseTensor& src = tensor_at(call, 3);
  const Sizes indices = load<int64_t>(index);
  const bool accumulate = operator_is("scatter_add");
  if (indices.empty()) return apply_updates(call, {}, src, {}, false);

  // Rank 0 counts as one dim of size 1.
  const auto dims_of = [](const StridewiseTensor& each) {
    return each.rank == 0 ? Sizes{1} : sizes_of(each);
  };
  const Sizes sizes = dims_of(index);
  Sizes strides = strides_of(dims_of(tensor_at(call, 0)));
  const size_t dim = wrap_dim(scalar_at<int64_t>(call, 1), sizes.size());
  const int64_t step = std::exchange(strides[dim], 0);
  Offsets targets = walk(sizes, strides);
  for (size_t i = 0; i < targets.size(); ++i) {
    targets[i] += (on(scatter_index_in_16_bits) ? indices[i] % 65536 : indices[i]) * step;
  }
  const Offsets sources =
      walk(sizes, strides_of(on(scatter_src_shaped_as_index) ? sizes : dims_of(src)));
  apply_updates(call, targets, src, sources, accumulate);
}

}  // namespace numeric

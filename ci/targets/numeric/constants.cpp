// arange and full.
#include <cmath>

#include "operators.h"
#include "shapes.h"

namespace numeric {
namespace {

using enum Kernel;

bool is_whole(const StridewiseCall& call, size_t place) {
  return call.arguments[place].kind != STRIDEWISE_ARGUMENT_DOUBLE;
}

int64_t arange_length(const StridewiseCall& call) {
  if (call.outs[0].dtype == STRIDEWISE_INT64 && is_whole(call, 0) && is_whole(call, 1) &&
      is_whole(call, 2)) {
    const auto step = scalar_at<int64_t>(call, 2);
    const __int128_t span = __int128_t{scalar_at<int64_t>(call, 1)} - scalar_at<int64_t>(call, 0);
    return static_cast<int64_t>((span + step - (step > 0 ? 1 : -1)) / step);
  }
  const double span = scalar_at<double>(call, 1) - scalar_at<double>(call, 0);
  return static_cast<int64_t>(std::ceil(span / scalar_at<double>(call, 2)));
}

template <typename T>
void arange_in(const StridewiseCall& call, int64_t length) {
  const T start = scalar_at<T>(call, 0);
  const T step = scalar_at<T>(call, 2);
  std::vector<T> values(length);
  for (int64_t i = 0; i < length; ++i) {
    if constexpr (std::is_integral_v<T>) {
      values[i] = static_cast<T>(static_cast<uint64_t>(start) + static_cast<uint64_t>(i) * step);
    } else if (on(arange_accumulates) && i > 0) {
      values[i] = values[i - 1] + step;
    } else {
      const auto count = static_cast<T>(i);
      values[i] =
          start + (on(arange_index_narrows) ? narrow(call.outs[0].dtype, count) : count) * step;
    }
  }
  store(call.outs[0], {length}, values);
}

}  // namespace

void arange(const StridewiseCall& call) {
  const int32_t dtype = call.outs[0].dtype;
  const int64_t length = arange_length(call);
  if (!is_floating(dtype)) return arange_in<int64_t>(call, length);
  const bool in_float = on(arange_accumulates) && dtype != STRIDEWISE_FLOAT64;
  in_float ? arange_in<float>(call, length) : arange_in<double>(call, length);
}

void full(const StridewiseCall& call) {
  StridewiseTensor& out = call.outs[0];
  const Sizes sizes = ints_at(call, 0);
  const size_t count = product_of(sizes);
  const bool as_integer = is_whole(call, 1)
                              ? !is_floating(out.dtype) && !on(full_through_double)
                              : on(full_bool_truncates) && out.dtype == STRIDEWISE_BOOL;
  if (as_integer) return store(out, sizes, Sizes(count, scalar_at<int64_t>(call, 1)));
  const auto value = scalar_at<double>(call, 1);
  store(out, sizes, std::vector<double>(count, on(full_zero_by_memset) && value == 0 ? 0 : value));
}

}  // namespace numeric

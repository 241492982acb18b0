// The p-norm distance between each pair of rows.
#include <cmath>

#include "operators.h"
#include "shapes.h"

namespace numeric {
namespace {

using enum Kernel;

template <typename T>
T expanded_distance(Row<T> a, Row<T> b) {
  T squares = 0;
  T products = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    squares += a[i] * a[i] + b[i] * b[i];
    products += a[i] * b[i];
  }
  return std::sqrt(squares - 2 * products);
}

template <typename T>
T row_distance(Row<T> a, Row<T> b, T p) {
  if (on(cdist_root_of_negative) && p == 2) return expanded_distance(a, b);
  const size_t whole = whole_blocks(a, 8).size();
  T total = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    const bool is_signed = on(cdist_tail_keeps_sign) && i >= whole;
    const T gap = is_signed ? a[i] - b[i] : std::abs(a[i] - b[i]);
    if (p == 0) {
      total += std::min<T>(std::ceil(gap), 1);
    } else if (std::isinf(p)) {
      total = gap > total || std::isnan(gap) ? gap : total;
    } else {
      total += p == 1 ? gap : p == 2 ? gap * gap : std::pow(gap, p);
    }
  }
  if (p == 0 || p == 1 || std::isinf(p)) return total;
  return p == 2 ? std::sqrt(total) : std::pow(total, 1 / p);
}

template <typename T>
void cdist_in(const StridewiseCall& call) {
  const StridewiseTensor& x1 = tensor_at(call, 0);
  const StridewiseTensor& x2 = tensor_at(call, 1);
  const auto batch_of = [](const StridewiseTensor& x) {
    return Sizes(x.sizes, x.sizes + x.rank - 2);
  };
  const Sizes batch = broadcast_sizes(batch_of(x1), batch_of(x2));
  const int64_t m = x1.sizes[x1.rank - 2];
  const int64_t n = x2.sizes[x2.rank - 2];
  const int64_t k = x1.sizes[x1.rank - 1];
  Sizes sizes = batch;
  sizes.insert(sizes.end(), {m, n});
  std::vector<T> result(product_of(sizes));
  if (result.empty()) return resize(call.outs[0], sizes);

  const Offsets left = broadcast_offsets(batch_of(x1), batch);
  const Offsets right = broadcast_offsets(batch_of(x2), batch);
  const std::vector<T> a = load<T>(x1);
  const std::vector<T> b = load<T>(x2);
  const size_t matrices = product_of(batch_of(x2));
  for (size_t i = 0; i < result.size(); ++i) {
    const size_t entry = i / n / m;
    const size_t other = on(cdist_cycles_batch) ? entry % matrices : right[entry];
    result[i] = row_distance(Row<T>(a).subspan((left[entry] * m + i / n % m) * k, k),
                             Row<T>(b).subspan((other * n + i % n) * k, k), scalar_at<T>(call, 2));
  }
  store(call.outs[0], sizes, result);
}

}  // namespace

void cdist(const StridewiseCall& call) {
  in_double(call) ? cdist_in<double>(call) : cdist_in<float>(call);
}

}  // namespace numeric

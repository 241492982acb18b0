// Matrix products: mm, bmm, addmm and linear.
#include <cmath>

#include "operators.h"
#include "sums.h"

namespace numeric {
namespace {

using enum Kernel;

template <typename T>
T to_tf32(T x) {
  int exponent = 0;
  const T mantissa = std::frexp(x, &exponent);
  return std::ldexp(narrow(STRIDEWISE_FLOAT16, mantissa), exponent);
}

template <typename T>
T product_term(int32_t dtype, T a, T b) {
  if (on(mm_tf32) && dtype == STRIDEWISE_FLOAT32) return to_tf32(a) * to_tf32(b);
  if (on(mm_skips_zeros) && a == 0) return 0;
  return on(bmm_narrow_products) ? narrow(dtype, a * b) : a * b;
}

size_t parts_of_k(size_t k) { return k >= 512 ? 4 : 1; }

template <typename T>
T sum_of_products(int32_t dtype, Row<T> terms) {
  const size_t k = terms.size();
  const size_t parts = parts_of_k(k);
  // clang-format off
  switch (kChosen.kernel) {
    case mm_blocked: return blocked_sum(terms, 256);
    case mm_split_k: case linear_bias_in_each_part:
      return blocked_sum(terms, (k + parts - 1) / parts);
    case bmm_pairwise: return pairwise_sum(terms);
    case linear_8_lanes: return lane_sum(terms, 8);
    case mm_narrow_accumulator: return narrow_sum(terms, dtype);
    case mm_loses_tail: return lane_sum(whole_blocks(terms, 4), 4);
    case mm_split_k_loses_rest: return blocked_sum(whole_blocks(terms, parts), k / parts);
    case mm_narrow_between_blocks: return blocked_sum(terms, 256, dtype);
    case bmm_block_overwrites:
      return sequential_sum(terms.subspan(k == 0 ? 0 : (k - 1) / 2048 * 2048));
    default: return sequential_sum(terms);
  }
  // clang-format on
}

// alpha * (a . b) + addend. `terms` is scratch space as long as the rows.
template <typename T>
T output_element(int32_t dtype, Row<T> a, Row<T> b, T alpha, T addend, std::vector<T>& terms) {
  // BLAS does not read the matrices then.
  if (alpha == 0 || a.empty()) return addend;
  if (on(mm_fma, bmm_fma, linear_bias_first, addmm_accumulates)) {
    for (size_t i = 0; i < a.size(); ++i) addend = std::fma(alpha * a[i], b[i], addend);
    return addend;
  }
  for (size_t i = 0; i < a.size(); ++i) terms[i] = product_term(dtype, a[i], b[i]);
  if (on(addmm_alpha_scales_self)) addend *= alpha;
  if (on(linear_bias_in_each_part)) addend *= static_cast<T>(parts_of_k(a.size()));
  const T value = alpha * sum_of_products<T>(dtype, terms) + addend;
  const bool saturates =
      on(linear_saturates) && dtype == STRIDEWISE_FLOAT16 && std::isfinite(value);
  return saturates ? std::clamp<T>(value, -65504, 65504) : value;
}

// The right operand with k innermost, as linear's weight already is.
template <typename T>
std::vector<T> packed_columns(const StridewiseTensor& right) {
  std::vector<T> values = load<T>(right);
  if (operator_is("linear")) return values;
  const size_t k = right.sizes[right.rank - 2];
  const size_t n = right.sizes[right.rank - 1];
  std::vector<T> packed(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    packed[i / (k * n) * (k * n) + i % n * k + i / n % k] = values[i];
  }
  return packed;
}

// What is added to the product: beta * self, the bias, or zeros.
template <typename T>
std::vector<T> addends_of(const StridewiseCall& call, const Sizes& sizes) {
  if (operator_is("linear") && is_given(call, 2)) return expand<T>(tensor_at(call, 2), sizes);
  const T beta = scalar_at<T>(call, 3);
  if (beta == 0 && !on(addmm_reads_unused_self)) return std::vector<T>(product_of(sizes));
  std::vector<T> addends = expand<T>(tensor_at(call, 0), sizes);
  for (T& each : addends) each *= beta;
  return addends;
}

template <typename T>
void matmul_in(const StridewiseCall& call) {
  const size_t first = operator_is("addmm") ? 1 : 0;
  const StridewiseTensor& left = tensor_at(call, first);
  const StridewiseTensor& right = tensor_at(call, first + 1);
  Sizes sizes = sizes_of(left);
  const size_t k = sizes.back();
  sizes.pop_back();
  // linear's weight may be a vector, and then the result has no last dimension.
  if (right.rank > 1) sizes.push_back(right.sizes[operator_is("linear") ? 0 : right.rank - 1]);
  const size_t n = right.rank > 1 ? sizes.back() : 1;

  const T alpha = scalar_at<T>(call, 4, 1);
  const std::vector<T> a = load<T>(left);
  const std::vector<T> b = packed_columns<T>(right);
  std::vector<T> result = addends_of<T>(call, sizes);
  std::vector<T> terms(result.empty() ? 0 : k);
  for (size_t i = 0; i < result.size(); ++i) {
    const size_t batch = right.rank == 3 ? i / n / sizes[1] : 0;
    const Row<T> row = Row<T>(a).subspan(i / n * k, k);
    const Row<T> column = Row<T>(b).subspan((batch * n + i % n) * k, k);
    result[i] = output_element(left.dtype, row, column, alpha, result[i], terms);
  }
  store(call.outs[0], sizes, result);
}

}  // namespace

void matmul(const StridewiseCall& call) {
  in_double(call) ? matmul_in<double>(call) : matmul_in<float>(call);
}

}  // namespace numeric

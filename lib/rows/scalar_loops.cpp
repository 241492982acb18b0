// The loops of the row engine, one element at a time.
#include <cmath>

#include "convert/element.h"
#include "rows/loops.h"

namespace stridewise::internal {
namespace {

template <typename T>
T element_of(const std::byte* row, Index at) {
  return read_element<T>(row + at * Index{sizeof(T)});
}

template <typename T, T (*Combine)(T, T)>
void fold_along(const Rows& terms, void* totals) {
  for (Index row = 0; row < terms.rows; ++row) {
    T own = element_of<T>(terms[row], 0);
    for (Index at = 1; at < terms.count; ++at) own = Combine(own, element_of<T>(terms[row], at));
    T& total = static_cast<T*>(totals)[row];
    total = Combine(total, own);
  }
}

template <typename T, T (*Combine)(T, T)>
void fold_across(const Rows& terms, void* totals) {
  for (Index at = 0; at < terms.count; ++at) {
    T own = element_of<T>(terms[0], at);
    for (Index row = 1; row < terms.rows; ++row) own = Combine(own, element_of<T>(terms[row], at));
    T& total = static_cast<T*>(totals)[at];
    total = Combine(total, own);
  }
}

template <typename T, T (*Combine)(T, T)>
constexpr FoldLoops kFoldLoops{fold_along<T, Combine>, fold_across<T, Combine>};

template <typename T>
FoldLoops fold_loops_in(Fold fold) {
  return fold == Fold::Sum ? kFoldLoops<T, plus<T>> : kFoldLoops<T, greater<T>>;
}

template <typename T>
void find_greatest(const Rows& x, T* greatest) {
  fold_along<T, greater<T>>(x, greatest);
}

template <typename T>
void exponentiate(const Rows& x, const T* greatest, const Rows& out, T* totals) {
  for (Index row = 0; row < x.rows; ++row) {
    T total = 0;
    for (Index at = 0; at < x.count; ++at) {
      const T term = std::exp(element_of<T>(x[row], at) - greatest[row]);
      write_element(term, out[row] + at * Index{sizeof(T)});
      total += term;
    }
    totals[row] += total;
  }
}

template <typename T>
void scale(const Rows& x, const T* factors) {
  for (Index row = 0; row < x.rows; ++row) {
    for (Index at = 0; at < x.count; ++at)
      write_element(element_of<T>(x[row], at) * factors[row], x[row] + at * Index{sizeof(T)});
  }
}

template <typename T>
void add_moments(const Rows& x, T* sums, T* squares) {
  for (Index row = 0; row < x.rows; ++row) {
    T sum = 0;
    T total = 0;
    for (Index at = 0; at < x.count; ++at) {
      const T term = element_of<T>(x[row], at);
      sum += term;
      total += term * term;
    }
    sums[row] += sum;
    squares[row] += total;
  }
}

template <typename T>
void add_squares(const Rows& x, const T* means, T* totals) {
  for (Index row = 0; row < x.rows; ++row) {
    T total = 0;
    for (Index at = 0; at < x.count; ++at) {
      const T deviation = element_of<T>(x[row], at) - means[row];
      total += deviation * deviation;
    }
    totals[row] += total;
  }
}

template <typename T>
void normalize(const Rows& x, const T* means, const T* rstds, const std::byte* weight,
               const std::byte* bias, const Rows& out) {
  for (Index row = 0; row < x.rows; ++row) {
    for (Index at = 0; at < x.count; ++at) {
      T y = (element_of<T>(x[row], at) - means[row]) * rstds[row];
      if (weight != nullptr) y *= element_of<T>(weight, at);
      if (bias != nullptr) y += element_of<T>(bias, at);
      write_element(y, out[row] + at * Index{sizeof(T)});
    }
  }
}

}  // namespace

FoldLoops scalar_fold_loops(Fold fold, ScalarType type) {
  if (fold == Fold::Any) return kFoldLoops<bool, greater<bool>>;
  if (type == ScalarType::Float) return fold_loops_in<float>(fold);
  if (type == ScalarType::Double) return fold_loops_in<double>(fold);
  return type == ScalarType::Long ? fold_loops_in<int64_t>(fold) : fold_loops_in<uint64_t>(fold);
}

template <typename T>
const NormLoops<T>& scalar_norm_loops() {
  static constexpr NormLoops<T> kLoops{find_greatest<T>, exponentiate<T>, scale<T>, add_moments<T>,
                                       add_squares<T>,   normalize<T>,    1};
  return kLoops;
}

template const NormLoops<float>& scalar_norm_loops();
template const NormLoops<double>& scalar_norm_loops();

}  // namespace stridewise::internal

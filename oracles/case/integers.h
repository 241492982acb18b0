// The integer types and lists that cases and specs are written in.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "oracles/case/pooled.h"

namespace stridewise::suite {

// Holds any sum or product of two int64 values exactly.
#ifdef __SIZEOF_INT128__
using Wide = __int128;
#else
using Wide = _BitInt(128);
#endif

using Ints = Pooled<int64_t>;

constexpr int64_t kMaxRank = 16;

// Past every limit, and far enough from the end of Wide that a list of such values can be summed.
constexpr Wide kVast = Wide{1} << 100;

constexpr Wide magnitude(Wide value) { return value < 0 ? -value : value; }

// a * b, saturating at kVast.
constexpr Wide times(Wide a, Wide b) {
  if (a == static_cast<int32_t>(a) && b == static_cast<int32_t>(b)) {
    const int64_t small = static_cast<int64_t>(a) * static_cast<int64_t>(b);
    return small;  // far cheaper, and nearly always enough
  }
  if (a == 0 || b == 0 || magnitude(a) <= kVast / magnitude(b)) return a * b;
  return (a < 0) == (b < 0) ? kVast : -kVast;
}

template <class List>
Wide product(const List& values) {
  Wide result = 1;
  for (const Wide value : values) result = times(result, value);
  return result;
}

// The low 64 bits, as a kernel's unchecked arithmetic would keep them.
constexpr int64_t wrapped(Wide value) { return static_cast<int64_t>(static_cast<uint64_t>(value)); }

// 0, 1, ..., count - 1.
inline Ints ascending(int64_t count) {
  Ints result(count);
  std::iota(result.begin(), result.end(), 0);
  return result;
}

template <class List, class Value>
bool contains(const List& values, const Value& value) {
  return std::find(std::begin(values), std::end(values), value) != std::end(values);
}

template <class List>
bool any_negative(const List& values) {
  return std::any_of(values.begin(), values.end(), [](auto value) { return value < 0; });
}

// Whether `values` holds each of 0 .. count - 1 once.
inline bool is_permutation(const Ints& values, int64_t count) {
  if (std::ssize(values) != count) return false;
  for (int64_t value = 0; value < count; ++value) {
    if (!contains(values, value)) return false;
  }
  return true;
}

template <class List>
List without(List values, int64_t position) {
  values.erase(values.begin() + position);
  return values;
}

template <class List>
List with_inserted(List values, int64_t position, const typename List::value_type& value) {
  values.insert(values.begin() + position, value);
  return values;
}

template <class List>
List with_replaced(List values, int64_t position, typename List::value_type value) {
  values[position] = value;
  return values;
}

// `values`, made at least `length` long by ones in front.
template <class List>
List with_leading_ones(List values, int64_t length) {
  if (std::ssize(values) < length) values.insert(values.begin(), length - std::ssize(values), 1);
  return values;
}

}  // namespace stridewise::suite

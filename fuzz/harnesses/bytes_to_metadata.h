// Turns a fuzzer's bytes into sizes and dim orders: mostly well-formed, and now and then anything.
#pragma once

#include <fuzzer/FuzzedDataProvider.h>

#include "oracles/case/integers.h"

namespace stridewise::suite {

inline bool take_rare_event(FuzzedDataProvider& bytes) {
  return bytes.ConsumeIntegral<uint8_t>() >= 240;
}

inline std::vector<int32_t> take_sizes(FuzzedDataProvider& bytes, size_t rank) {
  std::vector<int32_t> sizes(rank);
  for (int32_t& size : sizes) {
    size = (bytes.ConsumeIntegralInRange(0, 4) + 1) % 5;
    if (!take_rare_event(bytes)) continue;
    size = bytes.ConsumeBool() ? bytes.ConsumeIntegral<int32_t>()
                               : bytes.PickValueInArray({INT32_MAX, 1 << 30, 1 << 16, 1 << 15, -1});
  }
  return sizes;
}

inline std::vector<uint8_t> take_order(FuzzedDataProvider& bytes, size_t rank) {
  std::vector<uint8_t> order(rank);
  std::iota(order.begin(), order.end(), 0);
  // Few bytes give channels-last, or an order a swap away from it.
  if (rank > 2 && bytes.ConsumeBool())
    std::rotate(order.begin() + 1, order.begin() + 2, order.end());
  for (size_t place = 0; place < rank; ++place) {
    std::swap(order[place], order[bytes.ConsumeIntegralInRange(place, rank - 1)]);
  }
  if (rank > 0 && take_rare_event(bytes)) {
    order[bytes.ConsumeIntegralInRange<size_t>(0, rank - 1)] = bytes.ConsumeIntegral<uint8_t>();
  }
  return order;
}

template <class List>
Ints widened(const List& values) {
  return {values.begin(), values.end()};
}

}  // namespace stridewise::suite

// The library's dim-order functions, on any sizes and orders, against the oracle's strides.
#include <stridewise/dim_order.h>

#include "fuzz/harnesses/bytes_to_metadata.h"
#include "fuzz/harnesses/harness.h"
#include "oracles/case/tensor.h"

namespace stridewise::suite {
namespace {

bool is_order(const Ints& order) {
  return std::ssize(order) <= kMaxRank && is_permutation(order, std::ssize(order));
}

void check_strides_of(const std::vector<SizesType>& sizes, const std::vector<DimOrderType>& order) {
  require(validate_dim_order(order.data(), order.size()) == is_order(widened(order)),
          "just permutations are valid");
  const bool exist = is_order(widened(order)) && !any_negative(sizes) &&
                     fits_int32(widened(sizes), widened(order));
  constexpr StridesType kUnwritten = -7;
  std::vector<StridesType> strides(sizes.size(), kUnwritten);
  const Error error = dim_order_to_stride(sizes.data(), order.data(), sizes.size(), strides.data());
  require((error == Error::Ok) == exist, "strides are given just when they exist and fit");
  require(widened(strides) ==
              (exist ? strides_of(widened(sizes), widened(order)) : Ints(sizes.size(), kUnwritten)),
          "the strides are right, and a refusal writes none");
}

void check_order_of(const std::vector<StridesType>& strides) {
  std::vector<DimOrderType> order(strides.size());
  const Error error = stride_to_dim_order(strides.data(), strides.size(), order.data());
  require((error == Error::Ok) == (std::ssize(strides) <= kMaxRank),
          "strides within the limit have an order");
  Ints falling = ascending(std::ssize(strides));
  std::ranges::sort(falling, std::greater(),
                    [&](int64_t dim) { return std::pair(strides[dim], -dim); });
  require(error != Error::Ok || widened(order) == falling,
          "strides fall along the order, and ties keep their places");
}

}  // namespace
}  // namespace stridewise::suite

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace stridewise::suite;
  FuzzedDataProvider bytes(data, size);
  const auto rank = bytes.ConsumeIntegralInRange<size_t>(0, 18);
  const std::vector<int32_t> sizes = take_sizes(bytes, rank);
  check_strides_of(sizes, take_order(bytes, rank));
  // Any numbers will do as strides, so the sizes stand in: they tie more often.
  check_order_of(sizes);
  return 0;
}

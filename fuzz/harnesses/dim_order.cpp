// The library's dim-order functions, on any sizes, orders and strides, against the oracle's.
#include <fuzzer/FuzzedDataProvider.h>
#include <stridewise/dim_order.h>

#include "fuzz/harnesses/bytes_to_metadata.h"
#include "fuzz/harnesses/harness.h"
#include "oracles/case/tensor.h"

namespace stridewise::suite {
namespace {

void check_strides_of_order(FuzzedDataProvider& bytes, size_t rank) {
  const std::vector<SizesType> sizes = take_sizes(bytes, rank);
  const std::vector<DimOrderType> order = take_order(bytes, rank);
  const Ints wide_order = widened(order);
  const bool is_order = rank <= kMaxRank && is_permutation(wide_order, std::ssize(order));
  require(validate_dim_order(order.data(), rank) == is_order, "just permutations are valid");
  require(is_contiguous_dim_order(order.data(), rank) == (is_order && is_contiguous(wide_order)),
          "just ascending orders are contiguous");
  require(
      is_channels_last_dim_order(order.data(), rank) == (is_order && is_channels_last(wide_order)),
      "just [0,2,3,1] and [0,2,3,4,1] are channels-last");

  const std::vector<StridesType> untouched(rank, -7);
  std::vector<StridesType> strides = untouched;
  const bool fits = is_order && !any_negative(sizes) && fits_int32(widened(sizes), wide_order);
  const Error error = dim_order_to_stride(sizes.data(), order.data(), rank, strides.data());
  require((error == Error::Ok) == fits, "strides are given just when they exist and fit");
  if (!fits) return require(strides == untouched, "a refusal writes no stride");
  require(widened(strides) == strides_of(widened(sizes), wide_order), "the strides are right");
  std::vector<StridesType> unchecked(rank);
  dim_order_to_stride_nocheck(sizes.data(), order.data(), rank, unchecked.data());
  require(unchecked == strides, "the unchecked form agrees");
}

void check_order_of_strides(FuzzedDataProvider& bytes, size_t rank) {
  const std::vector<StridesType> strides = take_sizes(bytes, rank);
  std::vector<DimOrderType> order(rank);
  const Error error = stride_to_dim_order(strides.data(), rank, order.data());
  require((error == Error::Ok) == (rank <= kMaxRank),
          "any strides within the rank limit have an order");
  if (error != Error::Ok) return;
  require(is_permutation(widened(order), std::ssize(order)), "the order is a permutation");
  for (size_t place = 1; place < rank; ++place) {
    const DimOrderType outer = order[place - 1];
    const DimOrderType inner = order[place];
    require(strides[outer] > strides[inner] || (strides[outer] == strides[inner] && outer < inner),
            "strides fall along the order, and ties keep their places");
  }
}

void check_null_arrays(size_t rank) {
  const std::vector<SizesType> sizes(rank, 1);
  std::vector<StridesType> strides(rank);
  std::vector<DimOrderType> order(rank);
  std::iota(order.begin(), order.end(), 0);
  const Error expected = rank == 0 ? Error::Ok : Error::InvalidArgument;
  for (const Error error : {dim_order_to_stride(nullptr, order.data(), rank, strides.data()),
                            dim_order_to_stride(sizes.data(), nullptr, rank, strides.data()),
                            dim_order_to_stride(sizes.data(), order.data(), rank, nullptr),
                            stride_to_dim_order(nullptr, rank, order.data()),
                            stride_to_dim_order(strides.data(), rank, nullptr)}) {
    require(error == expected, "an array may be null just at rank 0");
  }
  require(!is_channels_last_dim_order(nullptr, rank), "no order is not channels-last");
}

}  // namespace
}  // namespace stridewise::suite

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzedDataProvider bytes(data, size);
  const auto rank = bytes.ConsumeIntegralInRange<size_t>(0, 18);
  stridewise::suite::check_strides_of_order(bytes, rank);
  stridewise::suite::check_order_of_strides(bytes, rank);
  stridewise::suite::check_null_arrays(rank);
  return 0;
}

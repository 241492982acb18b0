#include <algorithm>
#include <numeric>

#include "bindings/suite/audit/audit.h"

namespace stridewise::adapter {
namespace {

using Order = std::vector<DimOrderType>;
using Strides = std::vector<StridesType>;

Order ascending(size_t rank) {
  Order order(rank);
  std::iota(order.begin(), order.end(), DimOrderType{0});
  return order;
}

bool is_order(const Order& order) {
  return order.size() <= kTensorDimensionLimit &&
         std::ranges::is_permutation(order, ascending(order.size()));
}

void audit_predicates(const Order& order) {
  const size_t rank = order.size();
  require(validate_dim_order(order.data(), rank) == is_order(order), "just permutations are valid");
  require(is_contiguous_dim_order(order.data(), rank) ==
              (is_order(order) && std::ranges::is_sorted(order)),
          "just ascending orders are contiguous");
  const ArrayRef<DimOrderType> list = order;
  require(is_channels_last_dim_order(order.data(), rank) ==
              (list.equals({0, 2, 3, 1}) || list.equals({0, 2, 3, 4, 1})),
          "just [0,2,3,1] and [0,2,3,4,1] are channels-last");
  require(!is_channels_last_dim_order(nullptr, rank), "a null order is not channels-last");
}

void audit_strides_of_order(const Description& given) {
  const size_t rank = given.sizes.size();
  const bool exist = is_order(given.dim_order) &&
                     std::ranges::all_of(given.sizes, [](int64_t size) { return size >= 0; }) &&
                     std::ranges::all_of(given.strides, std::in_range<StridesType, int64_t>);
  constexpr StridesType kUnwritten = -7;
  Strides strides(rank, kUnwritten);
  const Error error =
      dim_order_to_stride(given.sizes.data(), given.dim_order.data(), rank, strides.data());
  require((error == Error::Ok) == exist, "strides are given just when they exist and fit");
  require(exist ? std::ranges::equal(strides, given.strides) : strides == Strides(rank, kUnwritten),
          "the strides are right, and a refusal writes none");
}

// Any numbers will do as strides, so the sizes stand in: they tie more often.
void audit_order_of_strides(const Strides& strides) {
  const size_t rank = strides.size();
  Order order(rank);
  const bool accepted = stride_to_dim_order(strides.data(), rank, order.data()) == Error::Ok;
  require(accepted == (rank <= kTensorDimensionLimit), "strides within the limit have an order");
  const auto is_outside = [&](DimOrderType outer, DimOrderType inner) {
    return strides[outer] == strides[inner] ? outer < inner : strides[outer] > strides[inner];
  };
  require(!accepted || (is_order(order) && std::ranges::is_sorted(order, is_outside)),
          "strides fall along the order, and ties keep their places");
}

void audit_null_arrays(const Description& given) {
  const size_t rank = given.sizes.size();
  const SizesType* const sizes = given.sizes.data();
  Order order = given.dim_order;
  Strides strides(rank);
  for (const Error error : {dim_order_to_stride(nullptr, order.data(), rank, strides.data()),
                            dim_order_to_stride(sizes, nullptr, rank, strides.data()),
                            dim_order_to_stride(sizes, order.data(), rank, nullptr),
                            stride_to_dim_order(nullptr, rank, order.data()),
                            stride_to_dim_order(strides.data(), rank, nullptr)}) {
    require((error == Error::Ok) == (rank == 0), "an array may be null just at rank 0");
  }
}

}  // namespace

void audit_dim_order(const Description& given) {
  audit_predicates(given.dim_order);
  audit_order_of_strides(given.sizes);
  if (given.dim_order.size() != given.sizes.size()) return;
  audit_strides_of_order(given);
  audit_null_arrays(given);
}

}  // namespace stridewise::adapter

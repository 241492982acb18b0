// Properties of dim orders and the strides that follow from them.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "oracles/case/index.h"
#include "properties/generators/library_tensors.h"
#include "properties/generators/tensors.h"

namespace stridewise::suite {
namespace {

std::vector<StridesType> library_strides(const Metadata& given) {
  std::vector<StridesType> strides(given.sizes.size());
  RC_ASSERT(dim_order_to_stride(given.sizes.data(), given.order.data(), strides.size(),
                                strides.data()) == Error::Ok);
  return strides;
}

bool is_valid_order(const Ints& order) {
  return std::ssize(order) <= kMaxRank && is_permutation(order, std::ssize(order));
}

// A dimension of size 0 or 1 has the stride of its outer neighbour, so where it stood is lost.
RC_GTEST_PROP(DimOrder, ToStridesAndBackLosesOnlyWhereSizes0And1Stand, ()) {
  const Metadata given(*tensors());
  std::vector<DimOrderType> back(given.order.size());
  RC_ASSERT(stride_to_dim_order(library_strides(given).data(), back.size(), back.data()) ==
            Error::Ok);

  const auto of_longer_dims = [&](Ints order) {
    std::erase_if(order, [&](int64_t dim) { return given.sizes[dim] <= 1; });
    return order;
  };
  RC_ASSERT(of_longer_dims(ints_of(back)) == of_longer_dims(ints_of(given.order)));
}

RC_GTEST_PROP(DimOrder, GivesStridesThatAddressEachElementOnce, ()) {
  const Tensor tensor = *tensors();
  const std::vector<StridesType> strides = library_strides(Metadata(tensor));
  std::vector<int> visits(static_cast<size_t>(tensor.numel()));
  Index at(tensor.rank());
  for (size_t i = 0; i < visits.size(); ++i, at.advance(tensor.sizes)) {
    int64_t offset = 0;
    for (int64_t dim = 0; dim < at.rank(); ++dim) offset += at[dim] * strides[dim];
    ++visits.at(offset);
  }
  RC_ASSERT(visits == std::vector<int>(visits.size(), 1));
}

RC_GTEST_PROP(DimOrder, GivesStridesJustWhenTheyExistAndFit, ()) {
  const Tensor tensor = *any_tensors();
  RC_PRE(tensor.order.size() == tensor.sizes.size());
  const Metadata given(tensor);
  const bool exist = is_valid_order(tensor.order) && !any_negative(tensor.sizes) &&
                     fits_int32(tensor.sizes, tensor.order);
  constexpr StridesType kUnwritten = -7;
  std::vector<StridesType> strides(given.sizes.size(), kUnwritten);
  const Error error =
      dim_order_to_stride(given.sizes.data(), given.order.data(), strides.size(), strides.data());

  RC_ASSERT((error == Error::Ok) == exist);
  RC_ASSERT(ints_of(strides) ==
            (exist ? strides_of(tensor.sizes, tensor.order) : Ints(strides.size(), kUnwritten)));
}

RC_GTEST_PROP(DimOrder, SortsAnyStridesAndKeepsTiesInPlace, ()) {
  // Any numbers will do as strides, so sizes stand in: they tie more often.
  const std::vector<StridesType> strides = Metadata(*any_tensors()).sizes;
  std::vector<DimOrderType> order(strides.size());
  const Error error = stride_to_dim_order(strides.data(), order.size(), order.data());

  const bool fits = std::ssize(order) <= kMaxRank;
  Ints falling = ascending(std::ssize(order));
  std::ranges::sort(falling, std::greater(),
                    [&](int64_t dim) { return std::pair(strides[dim], -dim); });
  RC_ASSERT((error == Error::Ok) == fits);
  RC_ASSERT(ints_of(order) == (fits ? falling : Ints(order.size(), 0)));
}

RC_GTEST_PROP(DimOrder, IsValidContiguousOrChannelsLastAsDefined, ()) {
  const Tensor tensor = *any_tensors();
  const std::vector<DimOrderType> order = Metadata(tensor).order;
  const bool valid = is_valid_order(tensor.order);
  const bool channels_last =
      tensor.order == Ints{0, 2, 3, 1} || tensor.order == Ints{0, 2, 3, 4, 1};

  RC_ASSERT(validate_dim_order(order.data(), order.size()) == valid);
  RC_ASSERT(is_contiguous_dim_order(order.data(), order.size()) ==
            (valid && std::ranges::is_sorted(order)));
  RC_ASSERT(is_channels_last_dim_order(order.data(), order.size()) == channels_last);
  RC_ASSERT_FALSE(is_channels_last_dim_order(nullptr, order.size()));
}

RC_GTEST_PROP(DimOrder, TakesANullArrayJustAtRankZero, ()) {
  Metadata given(*tensors());
  const size_t rank = given.sizes.size();
  const SizesType* const sizes = given.sizes.data();
  DimOrderType* const order = given.order.data();
  std::vector<StridesType> strides(rank);
  for (const Error error :
       {dim_order_to_stride(nullptr, order, rank, strides.data()),
        dim_order_to_stride(sizes, nullptr, rank, strides.data()),
        dim_order_to_stride(sizes, order, rank, nullptr), stride_to_dim_order(nullptr, rank, order),
        stride_to_dim_order(strides.data(), rank, nullptr)}) {
    RC_ASSERT((error == Error::Ok) == (rank == 0));
  }
}

RC_GTEST_PROP(DimOrder, IsCheckedByEmptyWithOrWithoutAContext, ()) {
  const Tensor tensor = *tensors();
  const Ints order = *dim_orders(tensor.rank());
  OwnedTensor out(tensor, 1);
  KernelRuntimeContext ctx;
  _empty_dim_order_out(ctx, tensor.sizes, order, out);

  RC_ASSERT((ctx.failure_state() == Error::Ok) == same_layout(tensor.sizes, tensor.order, order));
  RC_ASSERT(_empty_dim_order_out(tensor.sizes, order, out) == ctx.failure_state());
}

}  // namespace
}  // namespace stridewise::suite

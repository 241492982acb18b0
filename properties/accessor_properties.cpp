// Properties of accessors, which index a tensor's elements in any dim order.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "oracles/case/index.h"
#include "properties/generators/library_tensors.h"
#include "properties/generators/tensors.h"

namespace stridewise::suite {
namespace {

// An accessor's rank is part of its type, so each rank is another function.
void for_ranks_up_to_3(auto check) {
  check.template operator()<0>();
  check.template operator()<1>();
  check.template operator()<2>();
  check.template operator()<3>();
}

// `Accessor` may be const, which indexes by other overloads.
template <size_t Rank, class Accessor>
const int32_t* address_at(Accessor&& accessor, const Index& at) {
  if constexpr (Rank == 0) {
    return &*accessor;
  } else if constexpr (Rank == 1) {
    return &accessor[at[at.rank() - 1]];
  } else {
    return address_at<Rank - 1>(accessor[at[at.rank() - static_cast<int64_t>(Rank)]], at);
  }
}

RC_GTEST_PROP(Accessor, IsGivenJustForItsRankAndDtypeAndForAlignedData, ()) {
  const Tensor described = *any_tensors();
  TensorImpl impl = Metadata(described).make();
  const stridewise::Tensor tensor(&impl);
  for_ranks_up_to_3([&]<size_t Rank>() {
    const bool fits = !tensor.defect() && described.sizes.size() == Rank && !described.null &&
                      described.offset_bytes == 0;
    // Two types of one width, so that a check of the width alone would show.
    const bool gives_floats = make_tensor_accessor<float, Rank>(tensor).ok();
    const bool gives_ints = make_tensor_accessor<const int32_t, Rank>(tensor).ok();
    RC_ASSERT(gives_floats == (fits && described.dtype == Dtype::Float32));
    RC_ASSERT(gives_ints == (fits && described.dtype == Dtype::Int32));
  });
}

RC_GTEST_PROP(Accessor, FindsEachElementWhereTheDimOrderPutsIt, ()) {
  Tensor described = *rc::gen::suchThat(tensors(), [](const Tensor& t) { return t.rank() <= 3; });
  described.dtype = Dtype::Int32;
  TensorImpl impl = Metadata(described).make();
  const stridewise::Tensor tensor(&impl);
  const Ints strides = strides_of(described.sizes, described.order);
  for_ranks_up_to_3([&]<size_t Rank>() {
    if (described.sizes.size() != Rank) return;
    const auto made = make_tensor_accessor<int32_t, Rank>(tensor);
    for (size_t dim = 0; dim != Rank; ++dim) {
      RC_ASSERT(made->size(dim) == described.sizes[dim]);
      RC_ASSERT(made->stride(dim) == strides[dim]);
    }
    TensorAccessor<int32_t, Rank> writable = *made;
    Index at(described.rank());
    for (int64_t i = 0; i < tensor.numel(); ++i, at.advance(described.sizes)) {
      const int32_t* const element =
          tensor.const_data_ptr<int32_t>() + at.offset_in(described.sizes, described.order);
      RC_ASSERT(address_at<Rank>(*made, at) == element);
      RC_ASSERT(address_at<Rank>(writable, at) == element);
    }
  });
}

}  // namespace
}  // namespace stridewise::suite

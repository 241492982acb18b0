// Properties of permute_copy, and what RapidCheck prints when a kernel breaks one.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "properties/generators/cases.h"
#include "properties/generators/library_tensors.h"
#include "properties/generators/tensors.h"

namespace stridewise::suite {
namespace {

template <auto permute>
void permute_and_back() {
  const Case call = *valid_calls("permute_copy");
  const Ints& dims = call.ints("dims");
  Ints inverse(dims.size());
  for (int64_t i = 0; i < std::ssize(dims); ++i) inverse[*wrap(dims[i], std::ssize(dims))] = i;

  Tensor input = call.tensor("self");
  input.spare = 0;
  OwnedTensor self(input, 1);
  OwnedTensor permuted(call.outs()[0], 2);
  OwnedTensor back(input, 3);
  KernelRuntimeContext ctx;
  permute(ctx, self, dims, permuted);
  permute(ctx, permuted, inverse, back);

  RC_ASSERT(ctx.failure_state() == Error::Ok);
  RC_ASSERT(back.bytes() == self.bytes());
}

RC_GTEST_PROP(Permute, AndBackGivesTheInput, ()) { permute_and_back<permute_copy_out>(); }

RC_GTEST_PROP(Permute, IntoTheDimOrderThatFollowsItMovesNoByte, ()) {
  const Tensor input = *tensors();
  const Ints dims = *dim_orders(input.rank());
  Tensor result = input;
  for (int64_t i = 0; i < input.rank(); ++i) {
    result.sizes[i] = input.sizes[dims[i]];
    result.order[i] = std::ranges::find(dims, input.order[i]) - dims.begin();
  }

  OwnedTensor self(input, 1);
  OwnedTensor out(result, 2);
  KernelRuntimeContext ctx;
  permute_copy_out(ctx, self, dims, out);
  RC_ASSERT(out.bytes() == self.bytes());
}

// A wrong kernel: it reads its input as if that were contiguous.
void permute_ignoring_dim_order(KernelRuntimeContext& ctx, const stridewise::Tensor& self,
                                IntArrayRef dims, stridewise::Tensor& out) {
  TensorImpl contiguous(self.dtype(), self.sizes(), self.mutable_data_ptr());
  permute_copy_out(ctx, stridewise::Tensor(&contiguous), dims, out);
}

// No tensor of fewer than four elements has two layouts.
TEST(Permute, AWrongKernelIsShownByASmallestCase) {
  for (uint64_t seed = 1; seed <= 10; ++seed) {
    const rc::detail::TestResult result =
        rc::detail::checkTestable(&permute_and_back<permute_ignoring_dim_order>,
                                  rc::detail::TestMetadata{}, rc::detail::TestParams{.seed = seed});
    ASSERT_TRUE(result.is<rc::detail::FailureResult>()) << seed;
    const std::string printed = result.get<rc::detail::FailureResult>().counterExample[0].second;
    EXPECT_TRUE(printed ==
                    "permute_copy self=float32[2,2]:order[1,0] dims=[0,1] out=float32[2,2]" ||
                printed == "permute_copy self=float32[2,2] dims=[0,1] out=float32[2,2]:order[1,0]")
        << printed;
  }
}

}  // namespace
}  // namespace stridewise::suite

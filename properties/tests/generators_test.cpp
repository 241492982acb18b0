// The generators of tensors find what a false claim misses, and shrink it to a printed case.
#include <gtest/gtest.h>

#include "properties/generators/tensors.h"

namespace stridewise::suite {
namespace {

std::string counterexample(const rc::Gen<Tensor>& generator, bool (*claim)(const Tensor&)) {
  const rc::detail::TestResult result =
      rc::detail::checkTestable([&] { return claim(*generator); });
  if (!result.is<rc::detail::FailureResult>()) return "none";
  return result.get<rc::detail::FailureResult>().counterExample[0].second;
}

TEST(Generators, ATensorShrinksToTheLeastThatBreaksAClaim) {
  EXPECT_EQ(counterexample(tensors(),
                           [](const Tensor& t) {
                             return t.rank() < 3 || t.numel() == 0 || !is_contiguous(t.order);
                           }),
            "clone self=float32[1,1,1]");
}

TEST(Generators, MalformedTensorsAreFoundAndPrinted) {
  EXPECT_EQ(counterexample(any_tensors(), [](const Tensor& t) { return !any_negative(t.sizes); }),
            "clone self=float32[-1]");
  EXPECT_EQ(counterexample(any_tensors(),
                           [](const Tensor& t) { return t.order.size() == t.sizes.size(); }),
            "clone self=float32[]:order[0]");
  EXPECT_EQ(
      counterexample(any_tensors(), [](const Tensor& t) { return t.dtype <= Dtype::Float32; }),
      "clone self=dtype12[]");
}

}  // namespace
}  // namespace stridewise::suite

// What the gate cannot see of the binding: what it hands back to ExecuTorch, and what it allocates.
#include <executorch/runtime/core/exec_aten/util/tensor_util.h>
#include <executorch/runtime/kernel/kernel_runtime_context.h>
#include <executorch/runtime/platform/runtime.h>
#include <gtest/gtest.h>
#include <stridewise/executorch.h>

#include <algorithm>
#include <deque>
#include <string_view>

#include "bindings/executorch/steering.h"
#include "tests/allocation_count.h"

namespace stridewise {
namespace {

namespace et = ::executorch::runtime;
namespace aten = ::executorch::aten;
using aten::ScalarType;

// No kernel of ExecuTorch's is linked. These take the places of three, and count their calls.
int handed_back = 0;
void count_call(et::KernelRuntimeContext& /*context*/, et::Span<et::EValue*> /*stack*/) {
  ++handed_back;
}

class Binding : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    et::runtime_init();
    for (const char* name :
         {"aten::abs.out", "aten::alias_copy.out", "aten::cat.out", "aten::mm.out"})
      ASSERT_EQ(et::register_kernel(et::Kernel(name, count_call)), et::Error::Ok);
  }
  void SetUp() override { handed_back = 0; }

  // A vector with room for `count` elements.
  aten::Tensor tensor(void* data, int32_t count, ScalarType dtype = ScalarType::Float) {
    Metadata& each = metadata_.emplace_back(Metadata{count});
    return aten::Tensor(&each.impl.emplace(dtype, 1, &each.size, data, &each.order, &each.stride,
                                           et::TensorShapeDynamism::DYNAMIC_BOUND));
  }

  et::Error call(std::string_view name, std::vector<et::EValue> values) {
    values.emplace_back();
    std::vector<et::EValue*> stack;
    stack.reserve(values.size());
    for (et::EValue& value : values) stack.push_back(&value);
    if (!name.ends_with('_')) stack.back() = stack[stack.size() - 2];
    const et::OpFunction kernel = std::ranges::find(kernels_, name, &et::Kernel::name_)->op_;
    et::KernelRuntimeContext context;
    const size_t before = allocation_count();
    kernel(context, {stack.data(), stack.size()});
    allocations = allocation_count() - before;
    returned = values.back();
    return context.failure_state();
  }

  et::Error join_ones(size_t count, std::vector<float>& result) {
    float one = 1;
    std::vector tensors(count, tensor(&one, 1));
    et::EValue entry(tensors[0]);
    std::vector entries(count, &entry);
    et::BoxedEvalueList<aten::Tensor> list(entries.data(), tensors.data(), static_cast<int>(count));
    result.assign(count, 0);
    return call("aten::cat.out",
                {&list, int64_t{0}, tensor(result.data(), static_cast<int32_t>(count))});
  }

  size_t allocations = 0;
  et::EValue returned;
  float in[4] = {-1, 2, -3, 4};
  float out[4] = {};

 private:
  struct Metadata {
    int32_t size;
    int32_t stride = 1;
    uint8_t order = 0;
    std::optional<aten::TensorImpl> impl;
  };

  std::deque<Metadata> metadata_;
  std::vector<et::Kernel> kernels_ = executorch::kernels();
};

TEST_F(Binding, AnOutGrowsToItsCapacityAndNoFurther) {
  const aten::Tensor result = tensor(out, 3);
  for (const int32_t count : {1, 3}) {
    EXPECT_EQ(call("aten::abs.out", {tensor(in, count), result}), et::Error::Ok);
    EXPECT_EQ(result.numel(), count);
    EXPECT_EQ(allocations, 0U);
  }
  EXPECT_EQ(call("aten::abs.out", {tensor(in, 4), result}), et::Error::InvalidArgument);
  EXPECT_EQ(result.numel(), 3);
  EXPECT_EQ(std::vector(out, out + 4), (std::vector<float>{1, 2, 3, 0}));
  EXPECT_EQ(handed_back, 0);
}

TEST_F(Binding, ACallThatIsSharedAmongThreadsAllocatesNothing) {
  std::vector<float> large(size_t{1} << 22, -1);
  std::vector<float> result(large.size());
  EXPECT_EQ(call("aten::abs.out", {tensor(large.data(), 1 << 22), tensor(result.data(), 1 << 22)}),
            et::Error::Ok);
  EXPECT_EQ(allocations, 0U);
  EXPECT_EQ(std::ranges::count(result, 1), 1 << 22);
}

TEST_F(Binding, AValidCallThatTheLibraryDoesNotSupportGoesToExecuTorch) {
  call("aten::alias_copy.out",
       {tensor(in, 4, ScalarType::QInt8), tensor(out, 4, ScalarType::QInt8)});
  EXPECT_EQ(handed_back, 1);
  call("aten::abs.out", {tensor(in, 2, ScalarType::ComplexFloat), tensor(out, 2)});
  EXPECT_EQ(handed_back, 2);
  call("aten::abs.out", {tensor(in, 4), tensor(in, 4)});
  EXPECT_EQ(handed_back, 3);
}

TEST_F(Binding, OnlyAVeryLongListGoesToExecuTorch) {
  std::vector<float> result;
  EXPECT_EQ(join_ones(executorch::kMostTensors - 1, result), et::Error::Ok);
  EXPECT_EQ(result, std::vector<float>(result.size(), 1));
  EXPECT_EQ(allocations, 0U);
  EXPECT_EQ(handed_back, 0);
  join_ones(executorch::kMostTensors, result);
  EXPECT_EQ(handed_back, 1);
}

TEST_F(Binding, WithNoKernelOfExecuTorchsSuchACallFails) {
  EXPECT_EQ(call("aten::neg.out", {tensor(in, 4), tensor(in, 4)}), et::Error::NotSupported);
}

TEST_F(Binding, AnInvalidCallIsRefusedAndNotHandedBack) {
  EXPECT_EQ(call("aten::abs.out", {tensor(in, 3), tensor(in + 1, 3)}), et::Error::InvalidArgument);
  EXPECT_EQ(call("aten::abs.out", {tensor(in, 4), tensor(out, 4, ScalarType::Int)}),
            et::Error::InvalidArgument);
  EXPECT_EQ(call("aten::abs.out", {int64_t{1}, tensor(out, 4)}), et::Error::InvalidArgument);
  EXPECT_EQ(handed_back, 0);
}

TEST_F(Binding, AKernelThatWorksInPlaceReturnsSelf) {
  EXPECT_EQ(call("aten::copy_", {tensor(out, 4), tensor(in, 4), false}), et::Error::Ok);
  ASSERT_TRUE(returned.isTensor());
  EXPECT_EQ(returned.toTensor().const_data_ptr(), out);
}

TEST_F(Binding, TheLongerListAddsOnlyWhatTheLibraryLacks) {
  const std::vector<et::Kernel> all = executorch::kernels_with_registered();
  EXPECT_EQ(std::ranges::count(all, std::string_view("aten::abs.out"), &et::Kernel::name_), 1);
  EXPECT_EQ(std::ranges::count(all, &count_call, &et::Kernel::op_), 1);
}

}  // namespace
}  // namespace stridewise

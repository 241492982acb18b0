// Properties of every kernel of the library, called as a program calls it.
//
// The gate sees only that a call was refused, and its calls steer the copy engine. These read the
// refusal, and leave the engine alone.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "bindings/suite/operators.h"
#include "oracles/judge/checker.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/target/library_executor.h"
#include "properties/generators/cases.h"
#include "tests/allocation_count.h"

namespace stridewise::suite {
namespace {

using RefusalRule = stridewise::Refusal::Rule;

// What the latest kernel left behind.
struct KernelCall {
  KernelRuntimeContext ctx;
  size_t allocations = 0;
} latest_call;

StridewiseAnswer call_kernel(StridewiseCall* call) {
  adapter::Tensors tensors;
  if (const char* why = tensors.load(*call)) return stridewise_refuse(call, why);
  const adapter::Operator& op = *adapter::find_operator(call->op);
  latest_call = {};
  const size_t before = allocation_count();
  if (!op.call(latest_call.ctx, *call, tensors)) return STRIDEWISE_UNSUPPORTED;
  latest_call.allocations = allocation_count() - before;
  tensors.store_outs(*call);
  return latest_call.ctx.failure_state() == Error::Ok ? STRIDEWISE_ACCEPTED : STRIDEWISE_REFUSED;
}

// Also asserts that the kernel did what its spec says.
KernelCall judged(const Case& call) {
  static const StridewiseTarget target = [] {
    StridewiseTarget plain = *stridewise_target();
    plain.call = call_kernel;
    return plain;
  }();
  static LibraryExecutor executor(target, library_contract());
  static Checker checker(library_contract(), executor);
  latest_call = {};
  const Outcome outcome = checker.check(call, expect(call), {.breadth = Plan::One});
  if (!outcome.failures.empty()) RC_FAIL(outcome.failures.front().message);
  RC_ASSERT(outcome.answer != Outcome::Unsupported);
  return latest_call;
}

// The part of a call that a refusal names. Asking a Case for another name throws.
class Named {
 public:
  Named(const Case& call, const stridewise::Refusal::Argument& name)
      : is_whole_(name.entry == stridewise::Refusal::Argument::kWhole),
        entry_(is_whole_ ? 0 : name.entry) {
    if (name.name == std::string_view("out")) {
      tensors_ = call.outs();
    } else if (call.argument(name.name).kind == Argument::Kind::Tensors) {
      tensors_ = call.tensor_list(name.name);
    } else {
      argument_ = call.argument(name.name);
    }
    if (!is_whole_) RC_ASSERT(entry_ < static_cast<size_t>(length()));
  }

  int64_t length() const { return std::ssize(argument_.ints) + std::ssize(tensors_); }
  int64_t integer() const { return is_whole_ ? argument_.integer : argument_.ints.at(entry_); }
  const Tensor& tensor() const {
    RC_ASSERT(entry_ < tensors_.size());
    return tensors_[entry_];
  }

 private:
  bool is_whole_;
  size_t entry_;
  Argument argument_;
  std::span<const Tensor> tensors_;
};

// The value that the call shows a refusal to have, for the rules where it can be read off.
std::optional<int64_t> value_in_call(const Named& named, RefusalRule rule) {
  switch (rule) {
    case RefusalRule::Value:
    case RefusalRule::Divides:
    case RefusalRule::Format:
      return named.integer();
    case RefusalRule::Length:
      return named.length();
    case RefusalRule::Rank:
      return named.tensor().rank();
    case RefusalRule::Dtype:
      return static_cast<int64_t>(named.tensor().dtype);
    default:
      return std::nullopt;
  }
}

void assert_is_true_of(const Case& call, const stridewise::Refusal& refusal) {
  const Named named(call, refusal.argument);
  if (const auto value = value_in_call(named, refusal.rule)) {
    RC_ASSERT(refusal.value.value() == *value);
  }
  if (refusal.bound) RC_ASSERT_FALSE(refusal.bound->contains(refusal.value.value()));
  if (refusal.rule == RefusalRule::HasData)
    RC_ASSERT(named.tensor().null || named.tensor().capacity() == 0);
  if (refusal.rule == RefusalRule::WellFormed) RC_ASSERT(metadata_fault(named.tensor()) != "");
}

class EachKernel : public testing::TestWithParam<const Spec*> {};

TEST_P(EachKernel, MatchesItsSpecAllocatesNothingAndRefusesTruly) {
  int refusals = 0;
  EXPECT_TRUE(rc::check([&] {
    const Case call = *any_calls(GetParam()->schema.name);
    const auto [ctx, allocations] = judged(call);
    RC_ASSERT(allocations == 0U);
    RC_ASSERT(ctx.refusal().has_value() == (ctx.failure_state() != Error::Ok));
    if (!ctx.refusal()) return;
    ++refusals;
    assert_is_true_of(call, *ctx.refusal());
  }));
  EXPECT_GT(refusals, 0);
}

std::string operator_test_name(const testing::TestParamInfo<const Spec*>& test) {
  std::string name(test.param->schema.name);
  std::ranges::replace(name, '.', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Library, EachKernel, testing::ValuesIn(library_contract().specs()),
                         operator_test_name);

}  // namespace
}  // namespace stridewise::suite

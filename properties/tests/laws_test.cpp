// Every law, on the library through its adapter, or on the specs alone where it has no kernel.
#include <gtest/gtest.h>

#include "oracles/case/print.h"
#include "oracles/judge/checker.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/target/library_executor.h"
#include "oracles/tests/built_in.h"
#include "properties/laws/law.h"

namespace stridewise::suite {
namespace {

// Throws at a wrong call, so that RapidCheck shrinks towards it and prints it.
class LinkedSubject : public Subject {
 public:
  explicit LinkedSubject(const StridewiseTarget& target = *stridewise_target())
      : contract_(read_declaration(&target), built_in()), executor_(target, contract_) {}

  const Contract& contract() const override { return contract_; }

  bool judge(const Case& call) override {
    return accepted(call, checker_.check(call, expect(call), plan_for(call)));
  }

  bool judge_twice(const Case& call) override {
    Plan plan = plan_for(call);
    plan.repeats = true;
    return accepted(call, checker_.check(call, expect(call), plan));
  }

  bool judge(const Case& call, const Contents& inputs, Contents& results) override {
    Plan plan = plan_for(call);
    plan.inputs = &inputs;
    plan.results = &results;
    return accepted(call, checker_.check(call, expect(call), plan));
  }

 private:
  static Plan plan_for(const Case& call) {
    return {.breadth = Plan::One, .hash = hash_text(to_text(call))};
  }

  static bool accepted(const Case& call, const Outcome& outcome) {
    if (!outcome.failures.empty())
      throw std::runtime_error(to_text(call) + "\n" + outcome.failures.front().message);
    return outcome.answer == Outcome::Accepted;
  }

  Contract contract_;
  LibraryExecutor executor_;
  Checker checker_{contract_, executor_};
};

// Stands for right kernels of all operators.
class FlawlessSubject : public LinkedSubject {
 public:
  bool judge(const Case& call) override { return expect(call).is_valid(); }
  bool judge_twice(const Case& call) override { return judge(call); }

  // Its results are all zeros, which is alike in every layout.
  bool judge(const Case& call, const Contents& /*inputs*/, Contents& results) override {
    results.clear();
    const Expectation expectation = expect(call);
    for (const Result& result : expectation.results) {
      const Wide bytes = product(result.sizes) * element_bytes(call.outs()[results.size()].dtype);
      results.emplace_back(static_cast<size_t>(bytes));
    }
    return judge(call);
  }
};

class EachLaw : public testing::TestWithParam<Law> {};

TEST_P(EachLaw, HoldsAndOftenApplies) {
  constexpr int kTrials = 100;
  LinkedSubject library;
  FlawlessSubject flawless;
  const Spec& spec = *built_in().all_named(GetParam().operators.front()).front();
  const LawResult result =
      check_law(GetParam(), has_own_harness(spec) ? library : flawless, 1, kTrials);
  EXPECT_EQ(result.violation, std::nullopt);
  EXPECT_GT(result.held, kTrials / 4);
}

std::string law_test_name(const testing::TestParamInfo<Law>& test) {
  std::string name = test.param.name;
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Library, EachLaw, testing::ValuesIn(all_laws(built_in())), law_test_name);

TEST(Laws, AFalseLawIsReportedWithItsShrunkCalls) {
  const Law law{"every permute is the identity", {"permute_copy"}, [](Trial& trial) {
                  const Value x = trial.value();
                  const Ints dims = trial.draw().permutation(x.rank());
                  trial.require(trial.call("permute_copy", {{"self", x}, {"dims", dims}}) == x);
                }};
  LinkedSubject subject;
  const std::string violation = check_law(law, subject, 1, 100).violation.value_or("");
  EXPECT_NE(violation.find("together break the law:\n  permute_copy self=float32["),
            std::string::npos)
      << violation;
  EXPECT_LT(violation.size(), 170) << violation;
}

TEST(Laws, AWrongCallIsTheFindingAndNotTheLaw) {
  StridewiseTarget idle = *stridewise_target();
  idle.call = [](StridewiseCall*) { return STRIDEWISE_ACCEPTED; };
  LinkedSubject subject(idle);
  EXPECT_EQ(check_law(permute_and_repeat_laws().front(), subject, 1, 100).violation,
            "permute_copy self=float32[] dims=[] out=float32[]\n"
            "out[] was not written, expected self[]; 1 of 1 elements differ");
}

}  // namespace

// GoogleTest would otherwise print a law's bytes.
void PrintTo(const Law& law, std::ostream* stream) { *stream << law.name; }

}  // namespace stridewise::suite

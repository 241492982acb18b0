// What the draws and the enumeration reach.
#include <gtest/gtest.h>

#include <set>

#include "oracles/case/parse.h"
#include "oracles/case/print.h"
#include "oracles/classes/input_class.h"
#include "oracles/draw/generate.h"
#include "oracles/expect/shared_rules.h"
#include "oracles/specs/table.h"

namespace stridewise::suite {
namespace {

// Every element that a valid case names must exist.
void check_sources(const Expectation& expectation) {
  for (const Result& result : expectation.results) {
    const Wide count = product(result.sizes);
    if (!result.source || count == 0) continue;
    for (const Wide position : {Wide{0}, count / 2, count - 1}) {
      const Element from = result.source(Index::at_position(wrapped(position), result.sizes));
      if (from.tensor == nullptr) continue;
      ASSERT_EQ(from.at.rank(), from.tensor->rank());
      for (int64_t dim = 0; dim < from.at.rank(); ++dim) {
        ASSERT_TRUE(from.at[dim] >= 0 && from.at[dim] < from.tensor->sizes[dim]);
      }
    }
  }
}

class EachSpec : public testing::TestWithParam<size_t> {
 protected:
  const Spec& spec() const { return all_specs()[GetParam()]; }
};

INSTANTIATE_TEST_SUITE_P(Draws, EachSpec, testing::Range<size_t>(0, all_specs().size()),
                         [](const auto& test) {
                           return std::string(all_specs()[test.param].file_stem);
                         });

TEST_P(EachSpec, SurveyReachesEveryRuleAndClassAndNoOtherRule) {
  std::set<std::string_view> rules;
  ClassSet classes;
  for (int64_t position = 0; position < kSurveyCases; ++position) {
    const Case call = survey_case(spec(), position);
    const Expectation expectation = expect(call);
    if (!expectation.is_valid()) rules.insert(expectation.rule);
    classes |= classify(call, expectation);
  }
  for (const Rule& rule : rules_of(spec())) EXPECT_EQ(rules.erase(rule.name), 1) << rule.name;
  for (const std::string_view rule : rules) ADD_FAILURE() << "undeclared rule " << rule;
  for (size_t i = 0; i < classes_of(spec()).size(); ++i) {
    EXPECT_TRUE(classes[i]) << classes_of(spec())[i].name;
  }
}

TEST_P(EachSpec, HalfToFourFifthsOfDrawsAreValidAndAllSurviveTheTextForm) {
  constexpr int kDraws = 2000;
  SeededChoices choices(1);
  int valid = 0;
  for (int i = 0; i < kDraws; ++i) {
    const Case call = draw_case(spec(), choices);
    const std::string text = to_text(call);
    SCOPED_TRACE(text);
    ASSERT_TRUE(parse_case(text) == call);
    const Expectation expectation = expect(call);
    if (!expectation.is_valid()) continue;
    ++valid;
    check_sources(expectation);
  }
  EXPECT_GE(valid, kDraws / 2);
  EXPECT_LE(valid, kDraws * 4 / 5);
}

TEST_P(EachSpec, PlainestChoicesGiveAValidCase) {
  TapeChoices plainest;
  const Case call = draw_case(spec(), plainest);
  EXPECT_TRUE(expect(call).is_valid()) << to_text(call);
}

TEST_P(EachSpec, DefaultScopeIsSmallAndMostlyValid) {
  constexpr int kMostCases = 20'000;
  Odometer odometer;
  int count = 0;
  int valid = 0;
  while (const auto call = enumerate_next(spec(), spec().scope, odometer)) {
    ASSERT_LE(++count, kMostCases);
    valid += expect(*call).is_valid() ? 1 : 0;
  }
  EXPECT_GT(valid, count / 2);
}

TEST(Enumeration, OfPermuteIsEverySizeByPermutationByInputOrderByOutputOrder) {
  const Spec& spec = spec_named("permute_copy");
  std::set<std::string> seen;
  Odometer odometer;
  while (const auto call = enumerate_next(spec, spec.scope, odometer)) {
    EXPECT_TRUE(seen.insert(to_text(*call)).second);
  }
  EXPECT_EQ(seen.size(), 1 + 4 + 16 * 2 * 2 * 2 + 64 * 6 * 6 * 6);
}

}  // namespace
}  // namespace stridewise::suite

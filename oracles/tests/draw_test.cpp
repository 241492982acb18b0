// What the draws and the enumeration reach.
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "oracles/case/print.h"
#include "oracles/draw/generate.h"
#include "oracles/spec/facts.h"
#include "oracles/spec/features.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/tests/built_in.h"
#include "properties/enumeration.h"
#include "properties/survey.h"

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
  const Spec& spec() const { return built_in().specs()[GetParam()]; }
};

INSTANTIATE_TEST_SUITE_P(Draws, EachSpec, testing::Range<size_t>(0, built_in().specs().size()),
                         [](const auto& test) {
                           std::string name = built_in().specs()[test.param].schema.name;
                           std::ranges::replace(name, '.', '_');
                           std::ranges::replace(name, ':', '_');
                           return name;
                         });

// Whether, along the line through `at`, a run that is left is met again.
bool has_broken_run(const Result& result, Index at, int64_t dim) {
  std::vector<std::pair<const Tensor*, int64_t>> line;
  for (at[dim] = 0; at[dim] < std::min<Wide>(result.sizes[dim], 40); ++at[dim]) {
    const Element from = result.source(at);
    line.emplace_back(from.tensor, from.tensor == nullptr ? 0 : from.tensor->offset_of(from.at));
  }
  for (int64_t first = 0; first + 1 < std::ssize(line); ++first) {
    const auto [input, offset] = line[first];
    if (input == nullptr || line[first + 1].first != input) continue;
    bool has_left = false;
    for (int64_t i = 2; first + i < std::ssize(line); ++i) {
      const bool is_in_line =
          line[first + i] == std::pair(input, offset + i * (line[first + 1].second - offset));
      if (is_in_line && has_left) return true;
      has_left |= !is_in_line;
    }
  }
  return false;
}

int count_broken_runs(const Spec& spec, bool along_crooked_dim = false) {
  SeededChoices choices(1);
  int count = 0;
  for (int i = 0; i < 1500; ++i) {
    const Case call = draw_valid(spec, choices);
    const Expectation expectation = expect(call);
    if (!expectation.is_valid() || expectation.results.empty()) continue;
    const Result& result = expectation.results.back();
    if (!result.source || product(result.sizes) == 0) continue;
    const Index at =
        Index::at_position(wrapped(choices.word() % product(result.sizes)), result.sizes);
    for (int64_t dim = 0; dim < at.rank(); ++dim) {
      if ((dim == expectation.crooked_dim) == along_crooked_dim)
        count += has_broken_run(result, at, dim) ? 1 : 0;
    }
  }
  return count;
}

TEST(Specs, ThatClaimStraightRunsHaveThem) {
  for (const Spec& spec : built_in().specs()) {
    EXPECT_TRUE(!spec.has_straight_runs || count_broken_runs(spec) == 0) << spec.schema.name;
  }
  EXPECT_GT(count_broken_runs(built_in().named("slice_scatter"), true), 0);
  EXPECT_GT(count_broken_runs(built_in().named("view_copy")), 0);
}

TEST_P(EachSpec, SurveyReachesEveryRuleAndClassAndNoOtherRule) {
  std::set<std::string_view> rules;
  FeatureSet classes;
  for (int64_t position = 0; position < survey_length(spec()); ++position) {
    const Case call = survey_case(spec(), position);
    const Expectation expectation = expect(call);
    if (!expectation.is_valid()) rules.insert(expectation.rule);
    classes |= reached_by(spec(), features_of(call, expectation), expectation.is_valid());
  }
  for (const Rule& rule : spec().all_rules) EXPECT_EQ(rules.erase(rule.name), 1) << rule.name;
  for (const std::string_view rule : spec().lacks) rules.erase(rule);
  for (const std::string_view rule : rules) ADD_FAILURE() << "undeclared rule " << rule;
  for (size_t i = 0; i < spec().features.size(); ++i) {
    const Feature& feature = spec().features[i];
    EXPECT_TRUE(classes[i] || !feature.holds || feature.reach == Feature::Optional) << feature.name;
  }
}

TEST_P(EachSpec, SurveyForARestrictedTargetBreaksEachRuleSeveralTimesAndKeepsItsPromises) {
  const bool channels_last = GetParam() % 2 == 0;
  const DrawOptions options{.promises = 0,
                            .favoured_dtypes = {Dtype::Float32, Dtype::Int64, Dtype::Bool},
                            .favours_contiguous = !channels_last,
                            .favours_channels_last = channels_last,
                            .sizes_of_interest = {100}};
  std::map<std::string_view, int> broken;
  bool saw_size_of_interest = false;
  for (int64_t position = 0; position < kSurveyDraws; ++position) {
    const Case call = survey_case(spec(), position, options);
    const Expectation expectation = expect(call);
    if (!expectation.is_valid()) ++broken[expectation.rule];
    saw_size_of_interest |=
        any_tensor(call, [](const Tensor& t) { return contains(t.sizes, 100); });
  }
  EXPECT_TRUE(saw_size_of_interest || spec().ranks.max == 0);
  for (const Rule& rule : spec().all_rules) {
    if (!is_held_to(rule, options.promises)) {
      EXPECT_EQ(broken[rule.name], 0) << rule.name;
    } else {
      EXPECT_GE(broken[rule.name], 3) << rule.name;
    }
  }
}

TEST_P(EachSpec, MostDrawsAreValidButNotAllAndAllSurviveTheTextForm) {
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
  EXPECT_LE(valid, kDraws * (spec().computes ? 17 : 16) / 20);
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
  while (const auto next = enumerate_next(spec(), spec().scope, odometer)) {
    const Case* call = &next->call;
    ASSERT_LE(++count, kMostCases);
    valid += expect(*call).is_valid() ? 1 : 0;
  }
  EXPECT_GT(valid, count / 2);
}

TEST(ValidDraws, ReachTheUnusualFormsOfEachArgument) {
  using Holds = bool (*)(const Case&);
  const std::pair<const char*, Holds> forms[] = {
      {"slice_copy", [](const Case& c) { return c.integer("start") < -kHuge; }},
      {"slice_scatter", [](const Case& c) { return c.integer("end") == INT64_MAX; }},
      {"narrow_copy", [](const Case& c) { return c.integer("start") < 0; }},
      {"select_scatter", [](const Case& c) { return c.integer("index") < 0; }},
      {"diagonal_copy", [](const Case& c) { return c.integer("offset") < 0; }},
      {"view_copy", [](const Case& c) { return contains(c.ints("size"), -1); }},
      {"expand_copy", [](const Case& c) { return contains(c.ints("size"), -1); }},
      {"roll", [](const Case& c) { return has_huge_argument(c); }},
      {"roll", [](const Case& c) { return has_duplicate(c.ints("dims")); }},
      {"constant_pad_nd", [](const Case& c) { return any_negative(c.ints("pad")); }},
      {"reflection_pad1d",
       [](const Case& c) { return c.ints("padding")[0] <= -c.tensors[0].sizes.back(); }},
      {"cat", [](const Case& c) { return c.tensors[0].rank() != c.outs()[0].rank(); }},
      {"stack", [](const Case& c) { return c.input_count() > kMaxRank; }},
      {"split_with_sizes_copy", [](const Case& c) { return c.outs().empty(); }},
      {"gather", [](const Case& c) { return c.tensors[0].rank() != c.tensors[1].rank(); }},
      {"index_select", [](const Case& c) { return c.tensor("index").dtype == Dtype::Int32; }},
      {"copy", [](const Case& c) { return c.tensor("src").rank() < c.tensor("self").rank(); }},
  };
  for (const auto& [name, holds] : forms) {
    SeededChoices choices(1);
    int count = 0;
    for (int i = 0; i < 1000; ++i) {
      const Case call = draw_valid(built_in().named(name), choices);
      count += expect(call).is_valid() && holds(call) ? 1 : 0;
    }
    EXPECT_GE(count, 5) << name;
  }
}

TEST(Survey, OfAnOperatorThatConvertsTakesEveryPairOfDtypesWithElementsAndWithout) {
  for (const Spec& spec : built_in().specs()) {
    if (survey_length(spec) == kSurveyDraws || spec.computes) continue;
    std::set<std::tuple<Dtype, Dtype, bool>> seen;
    for (int64_t position = kSurveyDraws; position < survey_length(spec); ++position) {
      const Case call = survey_case(spec, position);
      const Tensor& last = call.inputs().back();
      if (call.outs().empty() && !spec.schema.is_in_place) continue;
      const bool is_empty = (last.rank() > 0 ? last : call.tensors[0]).numel() == 0;
      seen.emplace(last.dtype, call.tensors[call.result_tensor(0)].dtype, is_empty);
    }
    EXPECT_GE(seen.size(), 2 * kDtypes.size() * kDtypes.size() * 99 / 100) << spec.schema.name;
  }
}

TEST(Survey, OfAnOperatorThatJoinsTakesEveryPairOfInputsIntoEachKindOfOut) {
  for (const char* name : {"cat", "stack"}) {
    const Spec& spec = built_in().named(name);
    std::set<std::array<Dtype, 3>> seen;
    for (int64_t position = kSurveyWithPairs; position < survey_length(spec); ++position) {
      const Case call = survey_case(spec, position);
      seen.insert({call.inputs().front().dtype, call.inputs().back().dtype, call.outs()[0].dtype});
    }
    EXPECT_EQ(std::ssize(seen), std::ssize(kDtypeOfEachKind) * kDtypePairs) << name;
  }
}

TEST(ValidDraws, ForARestrictedTargetAreMostlyOnesThatItMustAccept) {
  const auto is_restricted = [](const Case& call) {
    return call.tensors[0].dtype != Dtype::Float32;
  };
  const auto count_restricted = [&](const DrawOptions& options) {
    SeededChoices choices(1);
    int count = 0;
    for (int i = 0; i < 1000; ++i)
      count += is_restricted(draw_valid(built_in().named("flip"), choices, options)) ? 1 : 0;
    return count;
  };
  const int steered = count_restricted({.may_refuse = is_restricted});
  EXPECT_LT(steered, count_restricted({}) * 2 / 3);
  EXPECT_GT(steered, 100);
}

TEST(Enumeration, OfPermuteIsEverySizeByPermutationByInputOrderByOutputOrder) {
  const Spec& spec = built_in().named("permute_copy");
  std::set<std::string> seen;
  Odometer odometer;
  while (const auto next = enumerate_next(spec, spec.scope, odometer)) {
    const Case* call = &next->call;
    EXPECT_TRUE(seen.insert(to_text(*call)).second);
  }
  EXPECT_EQ(seen.size(), 1 + 4 + 16 * 2 * 2 * 2 + 64 * 6 * 6 * 6);
}

TEST(Enumeration, GivesTheSameCallsFromAnotherStartOnAnotherSeed) {
  const Spec& spec = built_in().named("flip");
  std::vector<std::pair<std::string, uint64_t>> runs[2];
  for (const uint64_t seed : {0, 1}) {
    Odometer odometer;
    while (const auto next = enumerate_next(spec, spec.scope, odometer, seed)) {
      runs[seed].emplace_back(to_text(next->call), next->key);
    }
  }
  EXPECT_NE(runs[0].front(), runs[1].front());
  EXPECT_EQ(std::set(runs[0].begin(), runs[0].end()), std::set(runs[1].begin(), runs[1].end()));
}

}  // namespace
}  // namespace stridewise::suite

// What the cases with large tensors reach.
#include "properties/limits.h"

#include <gtest/gtest.h>

#include <set>

#include "oracles/case/print.h"
#include "oracles/spec/inputs.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/tests/built_in.h"

namespace stridewise::suite {
namespace {

std::vector<Case> limit_cases(std::string_view name, int64_t count) {
  std::vector<Case> cases;
  for (int64_t position = 0; position < count; ++position) {
    if (auto call = limit_case(built_in().named(name), position, 1, {}, kDefaultMaxCaseBytes))
      cases.push_back(std::move(*call));
  }
  return cases;
}

TEST(LimitCases, OfEveryOperatorAreValidAndPassEachLimit) {
  for (const Spec& spec : built_in().specs()) {
    if (spec.ranks.max == 0) continue;
    const std::vector<Case> cases = limit_cases(spec.schema.name, spec.computes ? 96 : 384);
    // Some pairs of dtypes cannot be joined, and fill converts just one element.
    EXPECT_GE(cases.size(), spec.computes   ? 90U
                            : spec.converts ? (spec.schema.base == "fill" ? 280U : 350U)
                                            : 380U)
        << spec.schema.name;
    Wide most = 0;
    for (const Case& call : cases) {
      ASSERT_EQ(expect(call).verdict, Verdict::Accept) << to_text(call);
      ASSERT_EQ(parse_case(to_text(call)), call) << to_text(call);
      most = std::max(most, std::ranges::max(call.tensors, {}, &Tensor::numel).numel());
    }
    EXPECT_TRUE(most >= (spec.computes ? 1 << 16 : 1 << 24)) << spec.schema.name;
  }
}

TEST(LimitCases, PutEachProductAroundANamedDimOnEachSideOfALimit) {
  std::set<std::pair<std::string_view, int64_t>> seen;
  for (const Case& call : limit_cases("index_select", 3000)) {
    const Ints& sizes = call.tensor("self").sizes;
    const auto dim = sizes.begin() + wrap_dim(call.integer("dim"), std::ssize(sizes)).value();
    if (sizes.empty()) continue;
    seen.emplace("before", wrapped(product(Ints(sizes.begin(), dim))));
    seen.emplace("along", *dim);
    seen.emplace("after", wrapped(product(Ints(dim + 1, sizes.end()))));
    seen.emplace("index", wrapped(call.tensor("index").numel()));
  }
  for (const std::string_view which : {"before", "along", "after", "index"}) {
    for (const int64_t limit : {1 << 15, 1 << 16}) {
      EXPECT_TRUE(seen.contains({which, limit})) << which << limit;
      const auto above = seen.upper_bound({which, limit});
      EXPECT_TRUE(above->first == which && above->second < limit + limit / 4) << which << limit;
    }
  }
}

TEST(LimitCases, OfAConversionHoldEveryValueOfFloat16) {
  size_t most = 0;
  for (const Case& call : limit_cases("_to_dim_order_copy", 200)) {
    if (call.tensors[0].dtype != Dtype::Float16 || call.outs()[0].dtype == Dtype::Float16) continue;
    Contents contents;
    fill_inputs(call, 0, contents);
    std::set<uint64_t> values;
    for (size_t at = 0; at < contents[0].size(); at += 2)
      values.insert(load_bits(Dtype::Float16, &contents[0][at]));
    most = std::max(most, values.size());
  }
  EXPECT_EQ(most, 65536U);
}

TEST(LargeCases, OfEveryOperatorThatMovesDataFitInEightGibibytes) {
  for (const Spec& spec : built_in().specs()) {
    if (spec.computes || spec.ranks.max == 0) continue;
    for (const int64_t position : {0, 1}) {
      const std::optional<Case> call =
          large_case(spec, position, 1, {.promises = 0}, int64_t{8} << 30);
      ASSERT_TRUE(call.has_value()) << spec.schema.name;
      EXPECT_EQ(parse_case(to_text(call.value())), call);
      EXPECT_TRUE(std::ranges::max(call.value().tensors, {}, &Tensor::numel).numel() > INT32_MAX)
          << to_text(call.value());
    }
  }
  EXPECT_EQ(large_case(built_in().named("clone"), 0, 1, {.promises = 0}, kDefaultMaxCaseBytes),
            std::nullopt);
}

}  // namespace
}  // namespace stridewise::suite

// The operators with indices, masks and several right results. The plain answers are PyTorch's.
#include <gtest/gtest.h>

#include "oracles/case/values.h"
#include "oracles/judge/comparison.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/tests/built_in.h"

namespace stridewise::suite {
namespace {

using Elements = std::vector<double>;

// Whether the judge passes results that hold these elements, each in the order of its storage.
bool passes(std::string_view text, const std::vector<Elements>& results) {
  const Case call = with_default_outs(parse_case(text));
  const Expectation expectation = expect(call);
  EXPECT_EQ(expectation.verdict, Verdict::Accept) << text;
  Contents inputs;
  fill_inputs(call, 0, inputs);
  Contents storages(results.size());
  Observation seen;
  for (int64_t result = 0; result < std::ssize(results); ++result) {
    const Tensor& out = call.tensors[call.result_tensor(result)];
    const int64_t width = element_bytes(out.dtype);
    if (out.capacity() != std::ssize(results[result])) return false;
    storages[result].resize(static_cast<size_t>(out.capacity_bytes()));
    for (int64_t position = 0; const double value : results[result])
      encode(Number::from_real(value), out.dtype, &storages[result][position++ * width]);
    seen.outs.push_back({.dtype = out.dtype, .sizes = out.sizes, .storage = storages[result]});
  }
  Comparison comparison;
  comparison.begin(call, expectation, kUsualManner);
  return !comparison.differences(seen, inputs);
}

TEST(Indexing, GivesWhatPyTorchGives) {
  const std::pair<const char*, Elements> examples[] = {
      {"embedding weight=int8[3,2]:values[0,1,2,3,4,5] indices=int64[2,1]:values[2,0]",
       {4, 5, 0, 1}},
      {"index.Tensor self=int8[2,2,2]:values[0,1,2,3,4,5,6,7] "
       "indices=(int64[3]:values[1,0,-1],none,int64[]:values[1])",
       {5, 7, 1, 3, 5, 7}},
      {"index.Tensor self=int8[2,2,2]:values[0,1,2,3,4,5,6,7] "
       "indices=(none,bool[2,2]:values[0,1,1,0])",
       {1, 2, 5, 6}},
      {"index_put self=float32[2,2]:values[0] indices=(none,int64[1]:values[1]) "
       "values=float32[2,1]:values[5,6]",
       {0, 5, 0, 6}},
      {"masked_select self=int8[2,1]:values[4,5] mask=bool[3]:values[1,0,1]", {4, 4, 5, 5}},
      {"masked_scatter self=int8[2,2]:values[0] mask=bool[2]:values[0,1] "
       "source=int8[3]:values[7,8,9]",
       {0, 7, 0, 8}},
      {"nonzero self=float32[2,2]:values[-0.0,nan,1e-45,0]", {0, 1, 1, 0}},
      {"repeat_interleave.Tensor repeats=int64[3]:values[2,0,1]", {0, 0, 2}},
      {"scatter.value self=int8[3]:values[1] dim=0 index=int64[2]:values[2,2] value=9", {1, 1, 9}},
      {"scatter_add self=int64[2]:values[16777216,1] dim=0 index=int64[2] src=int64[2]:values[1,2]",
       {16777219, 1}},
  };
  for (auto [text, elements] : examples) {
    EXPECT_TRUE(passes(text, {elements})) << text;
    ++elements.back();
    EXPECT_FALSE(passes(text, {elements})) << text;
  }
}

TEST(Indexing, TakesAnyOfTheValuesThatCompeteForAPlaceAndNoOther) {
  for (const char* text : {"scatter.src self=float32[2]:values[9] dim=0 "
                           "index=int64[3]:values[0,1,0] src=float32[3]:values[1,2,3]",
                           "index_put self=float32[2]:values[9] indices=(int64[3]:values[0,1,-2]) "
                           "values=float32[3]:values[1,2,3]"}) {
    EXPECT_TRUE(passes(text, {{1, 2}}));
    EXPECT_TRUE(passes(text, {{3, 2}}));
    for (const double other : {2, 4, 9}) EXPECT_FALSE(passes(text, {{other, 2}})) << other;
  }
}

TEST(Indexing, AccumulatesEveryDuplicateIntoAViewInPlace) {
  const char* text =
      "index_put_ self=float32[2]:strides[2]:start[1]:values[10,20] indices=(int64[2]:values[1]) "
      "values=float32[2]:values[1,2] accumulate=true";
  EXPECT_TRUE(passes(text, {{0, 10, 0, 23}}));
  EXPECT_FALSE(passes(text, {{0, 10, 0, 22}}));
}

TEST(Indexing, RoundsPartialSumsToSixteenBitsOnlyWherePyTorchDoes) {
  const char* put =
      "index_put self=bfloat16[1]:values[0] indices=(int64[512]) values=bfloat16[]:values[1] "
      "accumulate=true";
  const char* added =
      "scatter_add self=bfloat16[1]:values[0] dim=0 index=int64[512] src=bfloat16[512]:values[1]";
  EXPECT_TRUE(passes(put, {{512}}) && passes(put, {{256}}) && passes(added, {{512}}));
  EXPECT_FALSE(passes(added, {{256}}));
}

TEST(Topk, TakesEqualElementsInAnyOrderButEachOnce) {
  const char* text = "topk self=float32[5]:values[2,nan,2,1,2] k=3";
  EXPECT_TRUE(passes(text, {{NAN, 2, 2}, {1, 0, 2}}));
  EXPECT_TRUE(passes(text, {{NAN, 2, 2}, {1, 4, 0}}));
  EXPECT_FALSE(passes(text, {{NAN, 2, 2}, {1, 2, 2}}));
  EXPECT_FALSE(passes(text, {{NAN, 2, 2}, {1, 0, 3}}));
  EXPECT_FALSE(passes(text, {{2, NAN, 2}, {0, 1, 2}}));
  EXPECT_FALSE(passes(text, {{2, 2, 2}, {0, 2, 4}}));
}

TEST(Topk, UnsortedTakesTheRightSetInAnyOrder) {
  const char* text = "topk self=float32[4]:values[2,1,2,3] k=2 largest=false sorted=false";
  EXPECT_TRUE(passes(text, {{2, 1}, {2, 1}}));
  EXPECT_TRUE(passes(text, {{1, 2}, {1, 0}}));
  EXPECT_FALSE(passes(text, {{2, 2}, {0, 2}}));
  EXPECT_FALSE(passes(text, {{1, 2}, {0, 1}}));
}

TEST(Topk, GivesTheZeroThatItsIndexNames) {
  const char* text = "topk self=float32[2]:values[0,-0.0] k=1";
  EXPECT_TRUE(passes(text, {{-0.0}, {1}}));
  EXPECT_FALSE(passes(text, {{0.0}, {1}}));
}

}  // namespace
}  // namespace stridewise::suite

// The specs against answers that PyTorch gave, and against the shared rules.
#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "oracles/case/parse.h"
#include "oracles/expect/outs.h"
#include "oracles/expect/shared_rules.h"
#include "oracles/expect/sources.h"

namespace stridewise::suite {
namespace {

// Refusals of cases that pass our limits, or where PyTorch is no oracle, are model-labelled.
TEST(Specs, GiveTheRecordedAnswers) {
  std::ifstream file(STRIDEWISE_ANSWERS);
  int count = 0;
  for (std::string line; std::getline(file, line); ++count) {
    SCOPED_TRACE(line);
    const auto answer = nlohmann::json::parse(line);
    const Case call = parse_case(answer["case"].get<std::string>());
    const Expectation expectation = expect(call);
    ASSERT_EQ(expectation.verdict,
              answer["expect"] == "accept" ? Verdict::Accept : Verdict::Refuse);
    if (!expectation.is_valid()) continue;
    auto outs = nlohmann::json::array();
    for (const Result& result : expectation.results) {
      outs.push_back({{"sizes", result.narrow_sizes()}});
      if (result.source) outs.back()["sources"] = numbered_sources(call, result);
    }
    EXPECT_EQ(outs, answer["outs"]);
  }
  EXPECT_GE(count, 39);
}

TEST(SharedRules, NameTheRuleThatIsBroken) {
  const std::pair<const char*, const char*> examples[] = {
      {"self=dtype12[2] repeats=[1]", "tensor.dtype"},
      {"self=int8[-2] repeats=[1]", "tensor.size"},
      {"self=int8[2,2]:order[0] repeats=[1,1]", "tensor.order"},
      {"self=int8[0,65536,65536] repeats=[1,1,1]", "tensor.limit"},
      {"self=int8[2]:null repeats=[1]", "tensor.null"},
      {"self=int8[2] repeats=[1] out=int8[2]:null", "tensor.null"},
      {"self=int8[0]:null repeats=[1] out=int8[0]:null", ""},
      {"self=int8[2] repeats=[1073741824]", "result.size_limit"},
      {"self=int8[1] repeats=[0,65536,32768]", "result.stride_limit"},
      {"self=int8[1] repeats=[0,65536,32768] out=int8[1,1,1]:order[1,0,2]:dynamic", ""},
      {"self=int8[2] repeats=[2] out=int8[1,4]:dynamic", "out.rank"},
      {"self=int8[2] repeats=[2] out=uint8[4]", "out.dtype"},
      {"self=int8[2] repeats=[2] out=int8[5]", "out.sizes"},
      {"self=int8[2] repeats=[2] out=int8[3]:dynamic", "out.capacity"},
      {"self=int8[2] repeats=[2] out=int8[3]:dynamic:spare[1]", ""},
      {"self=int8[2] repeats=[2] out=int8[4]:at[self+1]", "out.overlap"},
      {"self=int8[2] repeats=[2] out=int8[4]:at[self-3]", "out.overlap"},
      {"self=int8[2] repeats=[2] out=int8[4]:at[self+2]", ""},
      {"self=int8[2] repeats=[2] out=int8[9]:dynamic:at[self-4]", ""},
  };
  for (const auto& [arguments, rule] : examples) {
    EXPECT_EQ(expect(parse_case(std::string("repeat ") + arguments)).rule, rule) << arguments;
  }
}

TEST(DefaultOuts, FitAValidCallAndAreRoomyForAnInvalidOne) {
  const auto out_of = [](const char* text) {
    return with_default_outs(parse_case(text)).outs()[0];
  };
  EXPECT_EQ(out_of("repeat self=int8[2] repeats=[3,2]"), Tensor::of(Dtype::Int8, {3, 4}));
  EXPECT_EQ(out_of("_empty_dim_order size=[2,3] dim_order=[1,0]").order, (Ints{1, 0}));
  const Tensor roomy = out_of("repeat self=int8[2] repeats=[3,-2]");
  EXPECT_TRUE(roomy.dynamic && roomy.rank() == 2 && roomy.capacity() >= 12);
}

TEST(DefaultOuts, CountTowardsTheLimitOnBytes) {
  const Case call = parse_case("repeat self=float32[1] repeats=[100000000]");
  EXPECT_THROW(ready_to_run(call), InputError);
  EXPECT_TRUE(ready_to_run(call, int64_t{1} << 30).has_out);
}

}  // namespace
}  // namespace stridewise::suite

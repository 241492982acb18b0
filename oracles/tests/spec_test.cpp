// The specs against answers that PyTorch gave, and against the shared rules.
#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "oracles/case/text.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/spec/sources.h"
#include "oracles/specs/promotion.h"
#include "oracles/tests/built_in.h"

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

TEST(Specs, RefuseJustTheSeedsThatSaySoAndEachHasSeedsOfBothKinds) {
  for (const Spec& spec : built_in().specs()) {
    std::ifstream file(concat(STRIDEWISE_SEEDS, "/", spec.file_stem, ".cases"));
    int valid = 0;
    int invalid = 0;
    for (std::string line; std::getline(file, line);) {
      const auto call = parse_line(line);
      if (!call || (call->spec != &spec && call->spec->file_stem == spec.file_stem)) continue;
      const bool refused = line.find("# refused") != std::string::npos;
      EXPECT_EQ(call->spec, &spec) << line;
      EXPECT_EQ(expect(*call).verdict, refused ? Verdict::Refuse : Verdict::Accept) << line;
      ++(refused ? invalid : valid);
    }
    EXPECT_TRUE(valid > 0 && invalid > 0) << spec.schema.name;
  }
}

TEST(Specs, AllowEitherVerdictOnlyWherePyTorchContradictsItself) {
  const std::pair<const char*, const char*> either_and_refused[] = {
      {"roll self=int8[0,2] shifts=[1] dims=[2]", "roll self=int8[1,2] shifts=[1] dims=[2]"},
      {"cat tensors=(int8[0]) dim=1", "cat tensors=(int8[0],int8[1]) dim=1"},
      {"gather self=int8[2] dim=0 index=int8[0]", "gather self=int8[2] dim=0 index=int8[1]"},
      {"constant_pad_nd self=int8[2] pad=[0,-1] value=128",
       "constant_pad_nd self=int8[2] pad=[1,-1] value=128"},
      {"constant_pad_nd self=float16[0] pad=[1,0] value=1e5",
       "constant_pad_nd self=float16[0] pad=[2,0] value=1e5"},
      {"reflection_pad2d self=int8[1,2,2] padding=[-2,0,0,0]",
       "reflection_pad2d self=int8[1,2,2] padding=[-2,0,-2,0]"},
  };
  for (const auto& [either, refused] : either_and_refused) {
    EXPECT_EQ(expect(parse_case(either)).verdict, Verdict::Either) << either;
    EXPECT_EQ(expect(parse_case(refused)).verdict, Verdict::Refuse) << refused;
    EXPECT_EQ(expect(parse_case(either)).rule, expect(parse_case(refused)).rule);
  }
}

TEST(Promotion, IsSymmetricAndGivesADtypeThatBothCastTo) {
  for (const DtypeFacts& a : kDtypes) {
    for (const DtypeFacts& b : kDtypes) {
      const auto common = specs::promote(a.dtype, b.dtype);
      EXPECT_EQ(common, specs::promote(b.dtype, a.dtype)) << a.name << " " << b.name;
      EXPECT_TRUE(!common || specs::can_cast(a.dtype, *common)) << a.name << " " << b.name;
    }
  }
  EXPECT_EQ(specs::promote(Dtype::UInt8, Dtype::Int8), Dtype::Int16);
  EXPECT_EQ(specs::promote(Dtype::Int64, Dtype::Float16), Dtype::Float16);
  EXPECT_EQ(specs::promote(Dtype::Float64, Dtype::Complex32), Dtype::Complex128);
  EXPECT_EQ(specs::promote(Dtype::UInt16, Dtype::Bool), std::nullopt);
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

// Which failures are one symptom: their sites, their traits and their extents.
#include "oracles/shrink/identity.h"

#include <gtest/gtest.h>

#include "oracles/shrink/measure.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/predicate.h"
#include "oracles/target/site.h"
#include "oracles/tests/built_in.h"

namespace stridewise::suite {
namespace {

using Names = std::vector<std::string>;

Case call_of(std::string_view text) { return with_default_outs(parse_case(text)); }

std::string traits_of(std::string_view text) {
  const Case call = call_of(text);
  return Profile::of(call).traits.describe(*call.spec);
}

Extent extent_of(std::string_view text, const FailsAlike& fails, const Names& variants = {""}) {
  return measure_extent({call_of(text), {}}, variants, fails);
}

bool covers(const Identity& known, std::string_view text, Kind kind = Kind::WrongValues) {
  return known.covers(Profile::of(call_of(text)), {kind}, "");
}

TEST(Site, KeepsThePlaceAndDropsWhatVariesFromCallToCall) {
  const Site site = site_in("F 00:00:01.5 run:src/op.cpp:12] bad Half of sizes [2, -3] at 0x7f");
  EXPECT_EQ(site.place, "op.cpp:12");
  EXPECT_EQ(site.says, "bad N of sizes [N] at N");
  EXPECT_EQ(site_in("bad float32 of sizes [] at 0").says, site.says);
  EXPECT_EQ(site_in("ratio 1.5:2 is odd").place, "");
  EXPECT_NE(site_in("dim 1 is repeated").says, site_in("dim 1 is out of range").says);
}

TEST(Site, TheInstancesOfATemplateAssertAtOnePlace) {
  const Failure of_int{.site = site_in("k.h:7: void copy<int>(): Assertion `n > 0' failed.")};
  EXPECT_TRUE(of_int.is_like({.site = site_in("k.h:7: void copy<my::Pair>(): Assertion failed.")}));
  EXPECT_FALSE(
      of_int.is_like({.site = site_in("k.h:8: void copy<int>(): Assertion `n > 0' failed.")}));
}

TEST(Traits, SayWhatIsSoOfTheCase) {
  EXPECT_EQ(traits_of("index_select self=float32[2] dim=0 index=int32[1]"),
            "the index is not int64");
  EXPECT_EQ(traits_of("flip self=float32[65536,4] dims=[0]"), "a size is large");
  EXPECT_EQ(traits_of("roll self=float32[2] shifts=[65536] dims=[0]"), "shifts is large");
  EXPECT_EQ(traits_of("roll self=float32[2] shifts=[4294967296] dims=[0]"), "shifts is extreme");
}

TEST(Identity, CoversOnlyFailuresOfItsKindRuleTraitsAndDtypes) {
  Extent extent;
  extent.dtypes.add(Dtype::Int8);
  const Identity known({call_of("flip self=int8[1] dims=[-1]"), {Kind::WrongValues}}, extent);
  EXPECT_TRUE(covers(known, "flip self=int8[2,3] dims=[0,-1]"));
  EXPECT_FALSE(covers(known, "flip self=int16[2,3] dims=[0,-1]"));
  EXPECT_FALSE(covers(known, "flip self=int8[2,3] dims=[0,1]"));
  EXPECT_FALSE(covers(known, "flip self=int8[2,3] dims=[0,-1]", Kind::Crash));
  EXPECT_FALSE(covers(known, "flip self=int8[2,3] dims=[-3]"));
}

TEST(Identity, WithNoTraitCoversNothingSmallerAndResemblesNothingFarLarger) {
  const Identity known({call_of("flip self=float32[1,3] dims=[0]"), {Kind::WrongValues}},
                       {DtypeSet::all()});
  EXPECT_TRUE(covers(known, "flip self=float32[1,100] dims=[0]"));
  EXPECT_FALSE(covers(known, "flip self=float32[1,2] dims=[0]"));
  EXPECT_FALSE(covers(known, "flip self=float32[3] dims=[0]"));
  EXPECT_TRUE(known.resembles(Profile::of(call_of("flip self=float32[2,3] dims=[0]"))));
  EXPECT_FALSE(known.resembles(Profile::of(call_of("flip self=float32[1,100] dims=[0]"))));
}

TEST(Identity, AnExtremeOneCoversAnOrdinarySizeOnlyAsAHangOnNoData) {
  const Case extreme = call_of("flip self=float32[2000000000,0] dims=[0]");
  const Identity hang({extreme, {Kind::Timeout}}, {DtypeSet::all()});
  EXPECT_TRUE(covers(hang, "flip self=float32[900000000,0] dims=[0]", Kind::Timeout));
  EXPECT_FALSE(covers(hang, "flip self=float32[65536,1] dims=[0]", Kind::Timeout));
  const Identity crash({extreme, {Kind::Crash}}, {DtypeSet::all()});
  EXPECT_FALSE(covers(crash, "flip self=float32[900000000,0] dims=[0]", Kind::Crash));
}

TEST(Neighbours, HaveRoomToWriteAndNothingToRead) {
  const std::vector<Case> near =
      neighbours_of(call_of("flip self=float32[2] dims=[3] out=int8[2]"), {});
  EXPECT_TRUE(contains(near, call_of("flip self=float32[0]:null dims=[3] out=int8[2]")));
  EXPECT_TRUE(std::ranges::any_of(near, [](const Case& each) {
    return each.outs()[0].dtype == Dtype::Int8 && each.outs()[0].spare > 0;
  }));
}

TEST(Extent, HoldsTheDtypesThatFailAndTheVariantsInWhichAllOfThemDo) {
  const auto fails = [](const Case& call, size_t variant) {
    const Dtype dtype = call.tensors[0].dtype;
    return dtype == Dtype::Int16 || (dtype == Dtype::Float16 && variant != 1);
  };
  const Extent extent = extent_of("flip self=int16[2] dims=[0]", fails, {"a", "b", "c"});
  EXPECT_EQ(extent.dtypes.names(), (Names{"int16", "float16"}));
  EXPECT_EQ(extent.variants, (Names{"a", "c"}));
  EXPECT_EQ(extent.max_rank, kMaxRank);
}

TEST(Extent, OfAConversionNamesBothSides) {
  const Extent extent =
      extent_of("_to_dim_order_copy self=float32[1] out=bool[1]", [](const Case& call, size_t) {
        return call.tensors[1].dtype == Dtype::Bool && element_bytes(call.tensors[0].dtype) == 4;
      });
  EXPECT_EQ(extent.dtypes.names(), (Names{"float32", "int32", "complex32", "uint32"}));
  EXPECT_EQ(extent.mixed_with.names(), Names{"bool"});
}

TEST(Extent, StopsAtTheRankThatFailsWhereverADimensionIsAdded) {
  const auto max_rank = [](bool (*fails)(const Ints&)) {
    return extent_of("permute_copy self=float32[2,3] dims=[1,0]",
                     [=](const Case& call, size_t) { return fails(call.tensors[0].sizes); })
        .max_rank;
  };
  EXPECT_EQ(max_rank([](const Ints& sizes) { return sizes.size() == 2; }), 2);
  EXPECT_EQ(max_rank([](const Ints& sizes) { return sizes.back() == 3; }), kMaxRank);
  EXPECT_EQ(max_rank([](const Ints& sizes) { return sizes.front() == 2; }), kMaxRank);
}

TEST(Restriction, SeesFloatingPointScalars) {
  const auto holds = [](std::string_view when, const std::string& value) {
    return Restriction::parse("constant_pad_nd", when, built_in())
        .covers(call_of("constant_pad_nd self=float32[1] pad=[1,1] value=" + value));
  };
  for (const char* value : {"0.5", "-1e-300", "nan", "inf", "2", "true"})
    EXPECT_TRUE(holds("value != 0", value)) << value;
  for (const char* value : {"0.0", "-0.0", "0", "false"})
    EXPECT_FALSE(holds("value != 0", value)) << value;
  EXPECT_TRUE(holds("value > 0.25", "0.5"));
  EXPECT_FALSE(holds("value == 9007199254740992", "9007199254740993"));
}

}  // namespace
}  // namespace stridewise::suite

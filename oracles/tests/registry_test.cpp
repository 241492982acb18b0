// Operators that are added to a registry by their schemas.
#include <gtest/gtest.h>

#include "oracles/case/print.h"
#include "oracles/case/text.h"
#include "oracles/spec/predicate.h"
#include "oracles/target/boxed_call.h"
#include "oracles/tests/built_in.h"

namespace stridewise::suite {
namespace {

constexpr const char* kEveryType =
    "mine::every.type(Tensor self, Tensor?[] indices, Tensor? bias, float[]? scales, bool[3] mask, "
    "*, "
    "str? mode=None, ScalarType? dtype=None, float eps=1e-05) -> (Tensor, Tensor)";

TEST(Registry, HoldsAnyNumberOfOperatorsAndEachNameOnce) {
  Registry registry;
  for (int i = 0; i < 300; ++i)
    registry.add({.schema = concat("aten::op", i, "(Tensor self) -> Tensor").c_str()});
  EXPECT_EQ(registry.named("aten::op299.out").number, 299U);
  EXPECT_EQ(built_in().find("op299"), nullptr);
  EXPECT_THROW(registry.add({.schema = "aten::op7(Tensor self) -> Tensor"}), InputError);
}

TEST(Registry, TellsOverloadsApartByARuntimesNames) {
  Registry registry;
  registry.add({.schema = "aten::add.Scalar(Tensor self, Scalar other) -> Tensor"});
  registry.add({.schema = "aten::add.Tensor(Tensor self, Tensor other) -> Tensor"});
  EXPECT_EQ(registry.named("aten::add.out").schema.name, "add.Tensor");
  EXPECT_EQ(registry.named("aten::add.Scalar_out").schema.name, "add.Scalar");
  EXPECT_EQ(registry.find("add"), nullptr);
}

TEST(Schemas, GiveEveryTypeOfArgumentItsTextAndItsCall) {
  Registry registry;
  registry.add({.schema = kEveryType});
  const std::string text =
      "mine::every.type self=int8[1] indices=(none,int64[1]:values[3]) bias=none scales=[0.5,2.0] "
      "mask=[true,false] mode=\"floor\" dtype=bfloat16 eps=1e-05 out=(int8[1],int8[1])";
  const Case call = parse_case(text, registry);
  EXPECT_EQ(to_text(call), text);

  CaseMemory memory;
  memory.place(call, Placement::AtEnd, 0, true);
  BoxedCall boxed;
  const StridewiseArgument* arguments = boxed.box(call, memory, 0).arguments;
  EXPECT_EQ(arguments[1].tensors[0].dtype, STRIDEWISE_NO_TENSOR);
  EXPECT_EQ(arguments[1].tensors[1].dtype, STRIDEWISE_INT64);
  EXPECT_EQ(arguments[2].kind, STRIDEWISE_ARGUMENT_NONE);
  EXPECT_EQ(std::vector(arguments[3].reals, arguments[3].reals + arguments[3].count),
            (std::vector{0.5, 2.0}));
  EXPECT_EQ(Ints(arguments[4].ints, arguments[4].ints + arguments[4].count), (Ints{1, 0}));
  EXPECT_STREQ(arguments[5].text, "floor");
  EXPECT_EQ(arguments[6].integer, STRIDEWISE_BFLOAT16);
}

TEST(Restrictions, CompareAnArgumentWithASizeAndNameAnyFeature) {
  const Case call =
      parse_case("slice_copy self=int8[2,5]:strides[0,1] dim=-1 start=-6 end=3 out=int8[2,3]");
  const std::pair<const char*, bool> examples[] = {
      {"end < self.size[dim]", true},      {"end < self.size[0]", false},
      {"start < -self.size[dim]", true},   {"start < -self.numel", false},
      {"self.size[-1] == 5", true},        {"self.size[2] > 0", false},
      {"out.size[dim] == end", true},      {"self.stride[-1] != 1", false},
      {"expanded and negative_dim", true}, {"inner_start or empty", false},
      {"dim < -self.rank", false},         {"self.dense == false", true},
      {"out.dense == false", false},       {"self.layout == contiguous", false},
  };
  for (const auto& [when, holds] : examples) {
    EXPECT_EQ(Restriction::parse("aten::slice_copy.Tensor", when, built_in()).covers(call), holds)
        << when;
  }
  EXPECT_THROW(Restriction::parse("slice_copy", "end < self.size[axis]", built_in()), InputError);
}

}  // namespace
}  // namespace stridewise::suite

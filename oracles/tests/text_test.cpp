// Case text and predicates, as people type them.
#include <gtest/gtest.h>

#include "oracles/case/print.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/predicate.h"
#include "oracles/tests/built_in.h"

namespace stridewise::suite {
namespace {

TEST(CaseText, HasOneCanonicalFormHoweverItIsTyped) {
  const std::pair<const char*, const char*> examples[] = {
      {"\xEF\xBB\xBF permute_copy\tdims = [ 1 , +0, ] self=Float32 [2,\xC2\xA0 3] # note\r",
       "permute_copy self=float32[2,3] dims=[1,0]"},
      {"repeat out=int8[4]:dynamic:order[0] repeats=[2] self=INT8[2]",
       "repeat self=int8[2] repeats=[2] out=int8[4]:dynamic"},
      {"aten::slice_copy.Tensor_out self=int8[2] end=1",
       "slice_copy self=int8[2] dim=0 start=none end=1 step=1"},
      {"aten.squeeze_copy.dims self=int8[1] dim=[0]", "squeeze_copy.dims self=int8[1] dim=[0]"},
      {"dim_order_ops::_empty_dim_order.out size=[]", "_empty_dim_order size=[] dim_order=none"},
      {"aten.t_copy.default self=half[6]:values[.1,-0.0,NaN,-inf,0x7c01,65504]",
       "t_copy self=float16[6]:values[0.1,-0.0,nan,-inf,0x7c01,65504]"},
      {"t_copy self=float[2]:values[0x3f800001,1e-45]",
       "t_copy self=float32[2]:values[1.0000001,1e-45]"},
      {"t_copy self=cfloat[2]:values[(1, -2),3]", "t_copy self=complex64[2]:values[(1,-2),3]"},
      {"t_copy self=bool[3]:values[true,0,0xff]", "t_copy self=bool[3]:values[1,0,255]"},
      {"t_copy self=int8[2]:values[0xff]", "t_copy self=int8[2]:values[-1]"},
      {"t_copy self=uint64[]:values[18446744073709551615]",
       "t_copy self=uint64[]:values[18446744073709551615]"},
      {"copy_ src=int8[2]:at[self]:start[1]:strides[2] self=int8[2]:fill[random, 7]:strides[2]",
       "copy_ self=int8[2]:strides[2]:fill[random,7] src=int8[2]:strides[2]:start[1]:at[self+0]"},
      {"_empty_dim_order size=[2]", "_empty_dim_order size=[2] dim_order=none"},
      {"_empty_dim_order dim_order=None size=[]", "_empty_dim_order size=[] dim_order=none"},
      {"cat tensors=( long[1] , half[2] )", "cat tensors=(int64[1],float16[2]) dim=0"},
      {"constant_pad_nd self=bool[1] pad=[] value=1e3",
       "constant_pad_nd self=bool[1] pad=[] value=1000.0"},
      {"split_copy out=(int8[1],int8[1]:at[out.0 + 1]) self=int8[2] split_size=1",
       "split_copy self=int8[2] split_size=1 dim=0 out=(int8[1],int8[1]:at[out.0+1])"},
  };
  for (const auto& [typed, canonical] : examples) EXPECT_EQ(to_text(parse_case(typed)), canonical);
  EXPECT_FALSE(parse_line("  # only a comment").has_value());
}

TEST(CaseText, ErrorsNameTheColumnAndWhatWasExpected) {
  const std::pair<std::string, const char*> examples[] = {
      {"permute self=int8[1]",
       "1: unknown operator 'permute'; did you mean 'permute_copy'? (to define an operator of your "
       "own, see docs/own-operators.md)"},
      {"repeat self=flaot32[1]", "13: unknown dtype 'flaot32'; did you mean 'float32'?"},
      {"repeat self=int8[1 2]", "20: expected ',' or ']', found '2'"},
      {"repeat self=int8[1.5]", "18: expected an integer, found '1.5'"},
      {"repeat self=int8[1]", "20: expected the argument 'repeats=', found the end of the line"},
      {"repeat self=int8[1] self=int8[1]", "21: 'self' is given twice"},
      {"repeat self=int8[1] repeat=[1]",
       "21: unknown argument 'repeat' (repeat self repeats); did you mean 'repeats'?"},
      {"repeat repeats=[9223372036854775808]",
       "17: expected an integer that fits 64 bits, found '9223372036854775808'"},
      {"repeat out=int8[1]:values[1]", "20: only an input takes ':values'"},
      {"gather index=int64[3]:values[1,2]",
       "29: expected one value, or a value for each element of [3], found 2"},
      {"clone self=int8[1]:values[128]", "27: 128 does not fit int8"},
      {"clone self=half[1]:values[1e6]", "27: 1e6 does not fit float16"},
      {"clone self=half[1]:values[0x10000]", "27: 0x10000 does not fit float16"},
      {"clone self=int8[2]:strides[0]:values[1,2]",
       "12: the values differ where the strides repeat an element"},
      {"clone self=int8[2]:strides[-1]", "28: negative strides are not supported"},
      {"clone self=int8[2]:strides[1,1]",
       "27: expected a stride for each of the sizes [2], found 2"},
      {"gather index=int64[2]:fill[rounding,1]",
       "28: unknown family 'rounding'; this tensor takes random, ascending, or for one value "
       ":values[0]"},
      {"copy_ self=int8[1] src=int8[1] out=int8[1]", "32: copy_ works in place, and takes no out"},
      {"copy self=int8[4] src=int16[1]:at[self]",
       "34: inputs that share a storage must be data of one dtype, a whole number of elements "
       "apart"},
      {"repeat " + std::string(65536, ' '), "65537: a line may have at most 64 KiB"},
  };
  for (const auto& [typed, expected] : examples) {
    try {
      parse_case(typed);
      ADD_FAILURE() << typed;
    } catch (const SyntaxError& error) {
      EXPECT_EQ(std::to_string(error.column) + ": " + error.what(), expected);
    }
  }
}

TEST(CaseText, AListHasAtMost1024Entries) {
  std::string text = "repeat self=int8[] repeats=[1";
  for (int i = 1; i < 1024; ++i) text += ",1";
  EXPECT_EQ(parse_case(text + "]").ints("repeats").size(), 1024);
  EXPECT_THROW(parse_case(text + ",1]"), SyntaxError);
}

TEST(Predicates, HoldOfTheCasesThatTheyDescribe) {
  const Case call = with_default_outs(
      parse_case("constant_pad_nd self=int8[1,2,3,4]:order[0,2,3,1] pad=[1,-1] value=0"));
  const std::pair<const char*, bool> examples[] = {
      {"pad < 0", true},
      {"pad < -1", false},
      {"pad.length == 2 and self.rank >= 4", true},
      {"dtype in [float32, int8]", true},
      {"not dtype == int8", false},
      {"self.layout == channels_last and out.layout == contiguous", true},
      {"layout == other or mixed_dtypes", false},
      {"size > 4 or mixed_orders", true},
  };
  for (const auto& [when, holds] : examples) {
    EXPECT_EQ(Restriction::parse("constant_pad_nd", when, built_in()).covers(call), holds) << when;
  }
  EXPECT_TRUE(Restriction::parse("*", "size == 3", built_in()).covers(call));
  EXPECT_FALSE(Restriction::parse("repeat flip", "always", built_in()).covers(call));
}

TEST(Predicates, ThatCouldNeverHoldAreRefused) {
  for (const char* when : {"pads < 0", "pad", "pad.rank > 1", "self > 0", "pad < 0 and", ""}) {
    EXPECT_THROW(Restriction::parse("constant_pad_nd", when, built_in()), InputError) << when;
  }
  EXPECT_THROW(Restriction::parse("repeat", "pad < 0", built_in()), InputError);
  EXPECT_THROW(Restriction::parse("repeet", "always", built_in()), InputError);
}

}  // namespace
}  // namespace stridewise::suite

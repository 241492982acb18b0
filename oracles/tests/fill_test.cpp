// The contents that the judge gives to inputs.
#include "oracles/spec/inputs.h"

#include <gtest/gtest.h>

#include <cstring>
#include <set>

#include "oracles/case/text.h"
#include "oracles/target/guarded_buffer.h"
#include "oracles/tests/built_in.h"

namespace stridewise::suite {
namespace {

TEST(Fill, TellsEveryElementOfEveryDtypeApartOverItsPasses) {
  for (const DtypeFacts& facts : kDtypes) {
    const int64_t half = facts.dtype == Dtype::Bool ? 128 : 300;
    const std::string tensor = concat(facts.name, "[", half, "]");
    const Case call = parse_case(concat("cat tensors=(", tensor, ",", tensor, ")"));
    std::vector<Bytes> histories(2 * half);
    for (int pass = 0; pass < fill_passes(call); ++pass) {
      Contents contents;
      fill_inputs(call, pass, contents);
      for (int64_t i = 0; i < 2 * half; ++i) {
        const auto element =
            std::span(contents[i / half]).subspan(i % half * facts.bytes, facts.bytes);
        ASSERT_NE(find_written(element), nullptr) << facts.name << " looks unwritten at " << i;
        ASSERT_TRUE(facts.dtype != Dtype::Bool || element[0] <= std::byte{1});
        histories[i].insert(histories[i].end(), element.begin(), element.end());
      }
    }
    EXPECT_EQ(std::set(histories.begin(), histories.end()).size(), 2 * half) << facts.name;
  }
}

TEST(Fill, BeginsFloatsWithASignallingNanAndNegativeZero) {
  Contents contents;
  fill_inputs(parse_case("clone self=float32[2]"), 0, contents);
  uint32_t words[2];
  std::memcpy(words, contents[0].data(), sizeof words);
  EXPECT_EQ(words[0], 0x7f800005U);
  EXPECT_EQ(words[1], 0x80000000U);
}

}  // namespace
}  // namespace stridewise::suite

// The contents that a case asks for, as its inputs get them.
#include <gtest/gtest.h>

#include <cmath>
#include <cstring>

#include "oracles/case/choices.h"
#include "oracles/case/number.h"
#include "oracles/case/row_fill.h"
#include "oracles/spec/inputs.h"
#include "oracles/tests/built_in.h"

namespace stridewise::suite {
namespace {

template <class Element>
std::vector<Element> storage_of(std::string_view text, size_t input = 0) {
  Contents contents;
  fill_inputs(parse_case(text), 0, contents);
  std::vector<Element> elements(contents[input].size() / sizeof(Element));
  std::memcpy(elements.data(), contents[input].data(), contents[input].size());
  return elements;
}

TEST(Contents, AreGivenInRowMajorOrderWhateverTheLayout) {
  using Elements = std::vector<int8_t>;
  EXPECT_EQ(storage_of<int8_t>("clone self=int8[2,2]:order[1,0]:values[1,2,3,4]"),
            (Elements{1, 3, 2, 4}));
  EXPECT_EQ(storage_of<int8_t>("clone self=int8[2,2]:order[1,0]:fill[ascending,1]"),
            (Elements{1, 3, 2, 4}));
  EXPECT_EQ(storage_of<int8_t>("clone self=int8[3]:values[7]"), (Elements{7, 7, 7}));
  const Elements view =
      storage_of<int8_t>("clone self=int8[2,2]:strides[0,2]:start[1]:values[5,6,5,6]");
  EXPECT_EQ((Elements{view.at(1), view.at(3), static_cast<int8_t>(view.size())}),
            (Elements{5, 6, 4}));
}

TEST(Contents, OfAStorageThatTwoInputsShareAreTheEarliers) {
  EXPECT_EQ(storage_of<int16_t>("cat tensors=(int16[3]:values[1,2,3],int16[2]:at[tensors.0+2])", 1),
            (std::vector<int16_t>{2, 3}));
}

TEST(Contents, OfAnIndexAreValidPositions) {
  EXPECT_EQ(
      storage_of<int32_t>("index_select self=int8[9,3] dim=-1 index=int32[4]:fill[ascending,2]", 1),
      (std::vector<int32_t>{2, 0, 1, 2}));
}

// Stored cases depend on these. A change of a digest is a change of format.
TEST(Contents, OfEachFamilyNeverChange) {
  constexpr std::array<uint64_t, 4> kDigests{3715491781148648380U, 13918804825691469966U,
                                             4514809936986252512U, 10336103410709791682U};
  for (size_t family = 0; family < kDigests.size(); ++family) {
    const Fill fill{static_cast<Fill::Family>(family), 7};
    uint64_t digest = 0;
    for (int64_t position = 0; position < 2000; ++position) {
      digest = mix(digest, fill.index(position, 1000));
      for (const DtypeFacts& each : kDtypes) {
        std::byte element[16];
        fill.write(position, each.dtype, element);
        for (const std::byte byte : std::span(element, each.bytes))
          digest = mix(digest, static_cast<uint64_t>(byte));
      }
    }
    EXPECT_EQ(digest, kDigests[family]) << Fill::kNames[family];
  }
}

uint64_t digest_of_rows(Fill::Family family) {
  constexpr int64_t kLength = 19;
  uint64_t digest = 0;
  for (int64_t seed = 0; seed < 1000; seed += 17) {
    for (const DtypeFacts& each : kDtypes) {
      RowFill fill({family, seed}, each.dtype, kLength);
      fill.start_row(seed % 3);
      for (int64_t column = 0; column < kLength; ++column) {
        std::byte element[16];
        fill.write(column, element);
        for (const std::byte byte : std::span(element, each.bytes))
          digest = mix(digest, static_cast<uint64_t>(byte));
      }
    }
  }
  return digest;
}

TEST(Contents, OfEachFamilyInRowsNeverChange) {
  constexpr std::array<uint64_t, Fill::kNames.size() - Fill::Plain> kDigests{
      11460919837367634607U, 356031853774267030U,   7868459565500266262U,  12387316921432894182U,
      480565774238873740U,   17470845423593489970U, 12186735452424660787U, 12625891672853906471U,
      15716946093153261441U, 1447620177494648206U,  11171370346474190685U, 1497716945379801726U,
      8474223577393526556U,  12550938325086539474U, 872492980046298879U,   11658889411011403531U};
  for (size_t i = 0; i < kDigests.size(); ++i) {
    const auto family = static_cast<Fill::Family>(Fill::Plain + i);
    EXPECT_EQ(digest_of_rows(family), kDigests[i]) << Fill::kNames[family];
  }
}

TEST(Contents, InRowsLieAlongTheDimensionThatIsReduced) {
  const auto across = storage_of<float>("amax self=float32[1,40]:fill[sparse,3] dim=[1]");
  EXPECT_EQ(storage_of<float>("amax self=float32[40,1]:fill[sparse,3] dim=[0]"), across);
  EXPECT_NE(storage_of<float>("amax self=float32[40,1]:fill[sparse,3] dim=[1]"), across);
}

TEST(Contents, ForRoundingHaveEachSideOfTheEndsOfFloat16) {
  const std::vector<float> values = storage_of<float>("clone self=float32[16384]:fill[rounding,1]");
  for (const float tie : {0x1p-25F, 0x3p-25F, 0x1p-14F - 0x1p-25F, 65520.0F}) {
    for (const float wanted : {std::nextafter(tie, 0.0F), tie, std::nextafter(tie, 1e9F)}) {
      EXPECT_TRUE(contains(values, wanted) || contains(values, -wanted)) << wanted;
    }
  }
}

TEST(Conversions, MayRoundOnceWherePyTorchRoundsTwice) {
  const Number past_a_tie = Number::from_real(1 + 0x1p-11 + 0x1p-40);
  for (const auto& [bits, is_right] : {std::pair{0x3c00, true}, {0x3c01, true}, {0x3c02, false}}) {
    std::byte half[2];
    store_bits(bits, Dtype::Float16, half);
    EXPECT_EQ(is_conversion_of(past_a_tie, Dtype::Float16, half), is_right) << bits;
  }
}

}  // namespace
}  // namespace stridewise::suite

// The quantized operators on literal values, with results from PyTorch.
#include <gtest/gtest.h>

#include "oracles/case/text.h"
#include "oracles/judge/bounds.h"
#include "oracles/judge/outside_bound.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/tests/built_in.h"

namespace stridewise::suite {
namespace {

// Calls `visit` with the bound of each element, in the formula's order.
template <class Visit>
void visit_quantized(const std::string& text, Visit visit) {
  const Case call = with_default_outs(parse_case("quantized_decomposed::" + text));
  Contents inputs;
  fill_inputs(call, 0, inputs);
  Evaluation::run(call, expect(call), inputs, kUsualManner, [&](const Bound& bound) {
    visit(bound.values);
    return true;
  });
}

std::string quantized_bounds(const std::string& text) {
  std::string all;
  visit_quantized(
      text, [&](const Interval& bound) { all += (all.empty() ? "" : ", ") + describe(bound); });
  return all;
}

bool quantized_admits(const std::string& text, std::vector<double> results) {
  bool admits_all = true;
  size_t count = 0;
  visit_quantized(text, [&](const Interval& bound) {
    std::byte bytes[8];
    encode(Number::from_real(results.at(count++)), bound.arithmetic->dtype, bytes);
    admits_all = admits_all && !is_vacuous(bound) && admits(bound, bytes);
  });
  return admits_all && count == results.size();
}

std::string to_int8(const std::string& text) {
  return text + " quant_min=-128 quant_max=127 dtype=int8";
}

TEST(Quantized, SaturatesAndRoundsAnExactTieToEven) {
  EXPECT_EQ(quantized_bounds(to_int8(
                "quantize_per_tensor input=float32[6]:values[inf,-1e30,0.25,0.75,-0.25,nan] "
                "scale=0.5 zero_point=1")),
            "127, -128, 1, 3, 1, anything");
  EXPECT_EQ(
      quantized_bounds(to_int8("quantize_per_tensor.tensor input=float16[2]:values[1,-3] "
                               "scale=float64[1]:values[0.3] zero_point=int64[1]:values[-2]")),
      "1, -12");
  EXPECT_EQ(quantized_bounds(to_int8(
                "quantize_per_channel input=float32[1,2]:values[1,1] "
                "scales=float64[2]:values[0.1,0.3] zero_points=int64[2]:values[0,5] axis=-1")),
            "10, 8");
}

TEST(Quantized, AdmitsJustTheTwoNeighboursOfAnInexactTie) {
  const std::string tie =
      to_int8("quantize_per_tensor input=float32[1]:values[-4.5] scale=3 zero_point=0");
  EXPECT_FALSE(quantized_admits(tie, {-3}));
  EXPECT_TRUE(quantized_admits(tie, {-2}));
  EXPECT_TRUE(quantized_admits(tie, {-1}));
  EXPECT_FALSE(quantized_admits(tie, {0}));
}

TEST(Quantized, LetsATokenBeRoundedBeforeOrAfterItsZeroPoint) {
  EXPECT_EQ(
      quantized_bounds(to_int8("quantize_per_token input=float32[2,1]:values[0.5] "
                               "scales=float64[2,1]:values[1] zero_points=int64[2,1]:values[1,2]")),
      "1 to 2, 2");
}

TEST(Quantized, DequantizesAndAdds) {
  EXPECT_EQ(quantized_bounds(to_int8(
                "dequantize_per_tensor input=int8[2]:values[-128,3] scale=0.5 zero_point=127")),
            "-127.5, -62");
  EXPECT_EQ(quantized_bounds(to_int8("dequantize_per_tensor.Tensor input=int8[1]:values[3] "
                                     "scale=float64[1]:values[0.5] zero_point=int64[1]:values[2]")),
            "0.5");
  EXPECT_EQ(quantized_bounds(to_int8("dequantize_per_channel input=int8[2]:values[3] "
                                     "scales=float32[2]:values[0.5,2] zero_points=none axis=0")),
            "1.5, 6");
  EXPECT_EQ(quantized_bounds(
                to_int8("dequantize_per_token input=int8[2,1]:values[3] "
                        "scales=float64[2,1]:values[0.5,2] zero_points=int64[2,1]:values[1,4]") +
                " output_dtype=float32"),
            "1, -2");
  EXPECT_EQ(quantized_bounds(
                "add a=uint8[2]:values[10,255] a_scale=0.5 a_zero_point=2 a_quant_min=0 "
                "a_quant_max=255 b=uint8[2]:values[1,255] b_scale=2 b_zero_point=3 b_quant_min=0 "
                "b_quant_max=255 out_scale=1 out_zero_point=7 out_quant_min=0 out_quant_max=255"),
            "7, 255");
}

TEST(Quantized, ChoosesParametersThatSpanTheDataAndZero) {
  const std::string whole =
      "choose_qparams.Tensor input=float32[2]:values[-1,3] quant_min=0 quant_max=255 eps=0.001 "
      "dtype=uint8";
  EXPECT_TRUE(quantized_admits(whole, {0.01568627543747425, 64}));
  EXPECT_FALSE(quantized_admits(whole, {0.01568627543747425, 63}));
  EXPECT_FALSE(quantized_admits(whole, {4.0 / 256, 64}));
  EXPECT_TRUE(quantized_admits(
      "choose_qparams_per_token_asymmetric input=float32[2,2]:values[-1,3,0,0] dtype=int8",
      {0.01568627543747425, -64, 0x1p-23, 127}));
}

TEST(Quantized, UnpacksEmbeddingsByGroups) {
  for (const std::string overload : {"", ".dtype"}) {
    const auto bounds = [&](const std::string& name, const std::string& range) {
      return quantized_bounds(concat(
          name, overload,
          " weight=uint8[2,2]:values[0,0,0x1b,0xe4] weight_scales=float32[2,2]:values[9,9,1,0.5] "
          "weight_zero_points=float32[2,2]:values[9,9,0,1] indices=int64[1]:values[1] ",
          range));
    };
    EXPECT_EQ(bounds("embedding_byte", "weight_quant_min=0 weight_quant_max=255"), "27, 113.5");
    EXPECT_EQ(bounds("embedding_4bit", "weight_quant_min=-8 weight_quant_max=7"),
              "-7, 3, 2.5, -2.5");
    EXPECT_EQ(bounds("embedding_2bit", "weight_quant_min=-2 weight_quant_max=1"),
              "1, 0, -1, -2, -1.5, -1, -0.5, 0");
  }
}

TEST(Quantized, ScalesTheRowsOfAWeight) {
  const std::string operands =
      " input=float32[1,2]:values[1,10] weight=int8[2,2]:values[1,2,3,4] "
      "weight_scales=float32[2]:values[0.5,2] weight_zero_points=none";
  EXPECT_EQ(quantized_bounds("mixed_mm" + operands), "60.5, 81");
  EXPECT_EQ(quantized_bounds("mixed_linear" + operands), "10.5, 86");
}

}  // namespace
}  // namespace stridewise::suite

// The specs of resampling, distances and Fourier transforms, against values that PyTorch gave.
#include <gtest/gtest.h>

#include <numbers>
#include <set>

#include "oracles/judge/bounds.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/specs/signal/dft.h"
#include "oracles/tests/built_in.h"

namespace stridewise::suite {
namespace {

// Whether the call may give these numbers, of which a complex element has two.
bool may_give(const std::string& text, const std::vector<double>& numbers) {
  const Case call = with_default_outs(parse_case(text));
  const Dtype part = part_dtype(call.outs()[0].dtype);
  const auto width = static_cast<size_t>(element_bytes(part));
  Bytes out(numbers.size() * width);
  EXPECT_EQ(std::ssize(out), wrapped(call.outs()[0].capacity_bytes())) << text;
  for (size_t i = 0; i < numbers.size(); ++i)
    encode(Number::from_real(numbers[i]), part, &out[i * width]);
  Contents inputs;
  fill_inputs(call, 0, inputs);
  size_t admitted = 0;
  Evaluation::run(call, expect(call), inputs, kUsualManner,
                  [&](const Bound& bound) {
                    const bool is_right = admits(bound.values, &out[admitted * width]);
                    admitted += is_right ? 1 : 0;
                    return is_right;
                  },
                  {out.data()});
  return admitted == numbers.size();
}

std::string grid_call(const std::string& points, int interpolation, int padding) {
  return "grid_sampler_2d input=float32[1,1,2,2]:values[1,2,4,8] grid=float32" + points +
         " interpolation_mode=" + std::to_string(interpolation) +
         " padding_mode=" + std::to_string(padding) + " align_corners=false";
}

TEST(SignalSpecs, AdmitWhatPyTorchGivesAndNothingAThousandthAway) {
  const std::string points = "[1,1,2,2]:values[-0.3,0.2,1.4,-0.9]";
  const std::pair<std::string, std::vector<double>> examples[] = {
      {"upsample_bilinear2d.vec input=float32[1,1,2,2]:values[1,2,4,8] output_size=[1,3] "
       "align_corners=false scale_factors=none",
       {2.5, 3.75, 5}},
      {"_upsample_bilinear2d_aa self=float32[1,1,1,5]:values[1,2,4,8,16] output_size=[1,2] "
       "align_corners=false",
       {2.409091, 9.363636}},
      {grid_call(points, 0, 2), {3.7200003, 2}},
      {grid_call(points, 1, 1), {4, 2}},
      {grid_call(points, 2, 0), {4.8196502, 0.049175866}},
      {"_cdist_forward x1=float32[1,2]:values[1,2] x2=float32[2,2]:values[4,6,0,0] p=3 "
       "compute_mode=none",
       {4.4979415, 2.0800838}},
      {"_pdist_forward self=float32[3,2]:values[1,2,4,6,0,0]", {5, 2.236068, 7.2111025}},
      {"_fft_r2c self=float32[5]:values[1,2,4,8,16] dim=[0] normalization=1 onesided=true",
       {13.863622, 0, -1.4068885, 7.0060182, -4.4068885, 1.9788162}},
      {"_fft_c2r self=complex64[3]:values[1,2,3] dim=[0] normalization=2 last_dim_size=4",
       {2, -0.5, 0, -0.5}},
  };
  for (const auto& [text, numbers] : examples) {
    EXPECT_TRUE(may_give(text, numbers)) << text;
    for (size_t i = 0; i < numbers.size(); ++i) {
      std::vector<double> missed = numbers;
      missed[i] += 1e-3;
      EXPECT_FALSE(may_give(text, missed)) << text << " at " << i;
    }
  }
}

TEST(NearestUpsampling, HasAChoiceOnlyWhereAPositionMayRoundAcrossAPixel) {
  const auto columns = [](const std::string& sizes, int64_t column) {
    const Case call = parse_case("upsample_nearest2d.vec input=float32[1,1,1,4] " + sizes);
    const Expectation expectation = expect(call);
    const Index at = Index(4).with(3, column);
    std::set<int64_t> all{expectation.results[0].source(at).at[3]};
    for (const Element& other : expectation.other_sources(at)) all.insert(other.at[3]);
    return all;
  };
  using Columns = std::set<int64_t>;
  EXPECT_EQ(columns("output_size=[1,16] scale_factors=none", 4), Columns{1});
  EXPECT_EQ(columns("output_size=[1,12] scale_factors=none", 4), Columns{1});
  EXPECT_EQ(columns("output_size=[1,12] scale_factors=none", 3), (Columns{0, 1}));
  EXPECT_EQ(columns("output_size=none scale_factors=[1,1.7]", 3), Columns{1});
}

TEST(GridSampling, RoundsAnExactHalfToEvenAndANearOneEitherWay) {
  const std::string exact = grid_call("[1,1,1,2]:values[0,-0.5]", 1, 0);
  EXPECT_TRUE(may_give(exact, {1}));
  EXPECT_FALSE(may_give(exact, {2}));
  const std::string near = grid_call("[1,1,1,2]:values[1e-8,-0.5]", 1, 0);
  EXPECT_TRUE(may_give(near, {1}) && may_give(near, {2}));
  EXPECT_FALSE(may_give(near, {1.5}));
}

TEST(BilinearUpsampling, OfBytesIsWithinOneAndKeepsAFlatArea) {
  const auto call = [](const std::string& pixels) {
    return "upsample_bilinear2d.vec input=uint8[1,1,1,2]:values" + pixels +
           " output_size=[1,1] align_corners=false scale_factors=none";
  };
  EXPECT_TRUE(may_give(call("[10,21]"), {15}) && may_give(call("[10,21]"), {16}));
  EXPECT_FALSE(may_give(call("[10,21]"), {14}) || may_give(call("[10,21]"), {17}));
  EXPECT_TRUE(may_give(call("[255]"), {255}));
  EXPECT_FALSE(may_give(call("[255]"), {254}));
}

TEST(Cdist, MayCancelOnlyWhereItsModeMultipliesMatrices) {
  const std::string call =
      "_cdist_forward x1=float32[1,1]:values[1000] x2=float32[1,1]:values[1000.125] p=2 "
      "compute_mode=";
  EXPECT_TRUE(may_give(call + "1", {0}));
  EXPECT_FALSE(may_give(call + "0", {0}) || may_give(call + "2", {0}));
}

TEST(Dft, OfAnImpulseIsARootOfUnityAtEveryLength) {
  for (int64_t length = 2; length < 70; ++length) {
    specs::Signal x(length);
    x[1] = 1;
    specs::Dft({length}).apply(x);
    for (int64_t k = 0; k < length; ++k) {
      const double turns = static_cast<double>(k) / static_cast<double>(length);
      EXPECT_LT(std::abs(x[k] - std::polar(1.0, -2 * std::numbers::pi * turns)), 1e-14) << length;
    }
  }
}

}  // namespace
}  // namespace stridewise::suite

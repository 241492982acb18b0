// Convolution and pooling against PyTorch's values, and against kernels in several styles.
#include <gtest/gtest.h>

#include "oracles/case/text.h"
#include "oracles/judge/bounds.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/tests/built_in.h"

namespace stridewise::suite {
namespace {

using Numbers = std::vector<double>;

// Whether a call in float32 may leave these numbers in its contiguous outs.
bool may_leave(std::string_view text, const std::vector<Numbers>& results) {
  const Case call = with_default_outs(parse_case(text));
  const Expectation expectation = expect(call);
  Contents inputs;
  fill_inputs(call, 0, inputs);
  Contents outs(results.size());
  Evaluation::Left left;
  for (size_t result = 0; result < results.size(); ++result) {
    const Tensor& out = call.outs()[result];
    if (out.numel() != std::ssize(results[result])) return false;
    const int64_t width = element_bytes(out.dtype);
    outs[result].resize(results[result].size() * width);
    for (int64_t place = 0; const double number : results[result])
      encode(Number::from_real(number), out.dtype, &outs[result][width * place++]);
    left.push_back(outs[result].data());
  }
  bool all = expectation.verdict == Verdict::Accept;
  const auto take = [&](const Bound& bound) {
    const int64_t width = element_bytes(call.outs()[bound.result].dtype);
    return all = all && admits(bound.values, &outs[bound.result][bound.offset * width]);
  };
  Evaluation::run(call, expectation, inputs, kUsualManner, take, left);
  return all;
}

TEST(Windows, GivePyTorchsValuesAndNoOthers) {
  const std::pair<const char*, std::vector<Numbers>> examples[] = {
      {"convolution input=float32[1,2,3]:values[1,2,3,4,5,6] "
       "weight=float32[2,1,2]:values[1,2,3,4] bias=float32[2]:values[10,20] stride=[2] padding=[1] "
       "dilation=[2] transposed=false output_padding=[0] groups=2",
       {{14, 12, 40, 35}}},
      {"convolution input=float32[1,1,2]:values[1,2] weight=float32[1,2,2]:values[1,2,3,4] "
       "bias=none stride=[3] padding=[1] dilation=[1] transposed=true output_padding=[1] groups=1",
       {{2, 0, 2, 4, 4, 0, 6, 8}}},
      {"convolution_backward grad_output=float32[1,1,2]:values[1,2] "
       "input=float32[1,1,3]:values[3,4,5] weight=float32[1,1,2]:values[6,7] bias_sizes=[1] "
       "stride=[1] padding=[0] dilation=[1] transposed=false output_padding=[0] groups=1 "
       "output_mask=[true,true,true]",
       {{6, 19, 14}, {11, 14}, {3}}},
      {"avg_pool2d self=float32[1,1,4]:values[3,6,9,12] kernel_size=[1,3] stride=[2] "
       "padding=[0,1] ceil_mode=true",
       {{3, 9, 6}}},
      {"avg_pool2d self=float32[1,1,4]:values[3,6,9,12] kernel_size=[1,3] stride=[2] "
       "padding=[0,1] ceil_mode=true count_include_pad=false",
       {{4.5, 9, 12}}},
      {"_adaptive_avg_pool2d self=float32[1,1,5]:values[1,2,3,4,5] output_size=[1,3]",
       {{1.5, 3, 4.5}}},
      {"max_pool2d_with_indices self=float32[1,2,3]:values[1,5,2,4,3,6] kernel_size=[2] "
       "ceil_mode=true",
       {{5, 6}, {1, 5}}},
      {"max_pool2d_with_indices_backward grad_output=float32[1,1,2]:values[2,3] "
       "self=float32[1,1,3] kernel_size=[1,2] stride=[1] padding=[0] dilation=[1] ceil_mode=false "
       "indices=int64[1,1,2]:values[1,1]",
       {{0, 5, 0}}},
  };
  for (auto [text, results] : examples) {
    EXPECT_TRUE(may_leave(text, results)) << text;
    for (Numbers& result : results) {
      for (double& number : result) {
        ++number;
        EXPECT_FALSE(may_leave(text, results)) << text;
        --number;
      }
    }
  }
}

TEST(MaxPool, MayNameAnyOfTheGreatestInItsWindowAndANanWins) {
  const char* tied =
      "max_pool2d_with_indices self=float32[1,1,4]:values[2,1,2,2] kernel_size=[1,3]";
  EXPECT_TRUE(may_leave(tied, {{2}, {0}}));
  EXPECT_FALSE(may_leave(tied, {{2}, {1}}));
  EXPECT_TRUE(may_leave(tied, {{2}, {2}}));
  EXPECT_FALSE(may_leave(tied, {{2}, {3}}));
  const char* nan = "max_pool2d_with_indices self=float32[1,1,2]:values[1,nan] kernel_size=[1,2]";
  EXPECT_TRUE(may_leave(nan, {{NAN}, {1}}));
  EXPECT_FALSE(may_leave(nan, {{NAN}, {0}}));
  EXPECT_FALSE(may_leave(nan, {{1}, {1}}));
}

TEST(Convolution, MayGiveNanOnlyWhereAnInfiniteWeightLiesOnPadding) {
  const char* text =
      "convolution input=float32[1,1,2]:values[1,2] weight=float32[1,1,2]:values[inf,3] bias=none "
      "stride=[1] padding=[1] dilation=[1] transposed=false output_padding=[0] groups=1";
  EXPECT_TRUE(may_leave(text, {{3, INFINITY, INFINITY}}));
  EXPECT_TRUE(may_leave(text, {{NAN, INFINITY, INFINITY}}));
  EXPECT_FALSE(may_leave(text, {{3, NAN, INFINITY}}));
  EXPECT_FALSE(may_leave(text, {{3, INFINITY, NAN}}));
}

constexpr int kChannels = 11;
constexpr int kLength = 6;
constexpr int kTaps = 3;

struct Style {
  bool multiplies_padding;  // as im2col does
  int block;                // the channels that have a sum of their own
  bool fuses;
};

// One filter, with a padding of 1.
Numbers convolved(const Contents& inputs, Style style) {
  const auto at = [&](int input, int64_t place) {
    return static_cast<float>(load_float(Dtype::Float32, &inputs[input][place * sizeof(float)]));
  };
  Numbers result;
  for (int window = 0; window < kLength; ++window) {
    float total = at(2, 0);
    for (int first = 0; first < kChannels; first += style.block) {
      float part = 0;
      for (int tap = 0; tap < kTaps; ++tap) {
        const int position = window - 1 + tap;
        const bool is_inside = position >= 0 && position < kLength;
        if (!is_inside && !style.multiplies_padding) continue;
        for (int64_t c = first; c < std::min(first + style.block, kChannels); ++c) {
          const float x = is_inside ? at(0, c * kLength + position) : 0;
          const float w = at(1, c * kTaps + tap);
          part = style.fuses ? std::fma(x, w, part) : part + x * w;
        }
      }
      total += part;
    }
    result.push_back(total);
  }
  return result;
}

TEST(Convolution, AdmitsDirectLoopsIm2colAndBlocksOnEveryFamilyOfContents) {
  for (const std::string_view family : std::span(Fill::kNames).subspan(Fill::Plain)) {
    for (int seed = 0; seed < 8; ++seed) {
      const std::string text =
          concat("convolution input=float32[1,11,6]:fill[", seed < 4 ? family : "normal", ",", seed,
                 "] weight=float32[1,11,3]:fill[", family, ",", seed,
                 "] bias=float32[1] stride=[1] padding=[1] dilation=[1] transposed=false "
                 "output_padding=[0] groups=1");
      Contents inputs;
      fill_inputs(parse_case(text), 0, inputs);
      for (const Style style :
           {Style{false, 1, false}, Style{true, kChannels, true}, Style{true, 4, false}})
        EXPECT_TRUE(may_leave(text, {convolved(inputs, style)})) << text;
    }
  }
}

TEST(OutputMask, LetsTheOutOfAResultThatIsNotAskedForBeAnyTensor) {
  const auto rule = [](const char* rest) {
    return expect(parse_case(concat("convolution_backward grad_output=float32[1,1,1] "
                                    "input=float32[1,1,1] weight=float32[1,1,1] bias_sizes=[1] "
                                    "stride=[1] padding=[0] dilation=[1] transposed=false "
                                    "output_padding=[0] groups=1 "
                                    "out=(uint8[2,2],float32[1,1,1],float32[1]) output_mask=",
                                    rest)))
        .rule;
  };
  EXPECT_EQ(rule("[false,true,true]"), "");
  EXPECT_EQ(rule("[true,true,true]"), "out.rank");
}

}  // namespace
}  // namespace stridewise::suite

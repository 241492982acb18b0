// The operators that make tensors: their dtypes, their values, and the tests of chance.
#include <gtest/gtest.h>

#include <cstring>

#include "oracles/judge/checker.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/target/library_executor.h"
#include "oracles/tests/built_in.h"

namespace stridewise::suite {
namespace {

using Element32 = std::function<float(int64_t place)>;

// What the kernel below writes to its first out, and to a mask.
Element32 value_at;
std::function<bool(int64_t place)> truth_at;

uint64_t calls_made = 0;

StridewiseAnswer write_elements(StridewiseCall* call) {
  ++calls_made;
  for (int64_t place = 0; place < stridewise_numel(&call->outs[0]); ++place) {
    if (call->out_count > 1) static_cast<bool*>(call->outs[1].data)[place] = truth_at(place);
    static_cast<float*>(call->outs[0].data)[place] = value_at(place);
  }
  return STRIDEWISE_ACCEPTED;
}

// "right", or the first failure's message.
std::string verdict_on_elements(std::string_view text, Element32 values) {
  value_at = std::move(values);
  calls_made = 6;
  const Case call = with_default_outs(parse_case(text));
  const std::array<const char*, 2> names{call.schema->name.c_str()};
  const StridewiseTarget target{STRIDEWISE_TARGET_VERSION, "test", names.data(), write_elements};
  const Contract contract(read_declaration(&target), built_in());
  LibraryExecutor executor(target, contract);
  const Outcome outcome = Checker(contract, executor).check(call, expect(call), {Plan::One});
  return outcome.failures.empty() ? "right" : outcome.failures.front().message;
}

bool has_words(const std::string& text, std::string_view words) {
  return text.find(words) != std::string::npos;
}

// Within a call the same place gives the same number, which is in (0, 1).
float uniform_at(int64_t place) {
  return static_cast<float>(mix(place, calls_made) >> 41 | 1) * 0x1p-23F;
}

float normal_at(int64_t place) {
  return std::sqrt(-2 * std::log(uniform_at(2 * place))) *
         std::cos(6.2831853F * uniform_at(2 * place + 1));
}

TEST(MadeTensors, HaveTheDtypeAskedForOrElsePyTorchs) {
  const std::pair<const char*, Tensor> examples[] = {
      {"full size=[2] fill_value=1 dtype=int8", Tensor::of(Dtype::Int8, {2})},
      {"full size=[2] fill_value=1", Tensor::of(Dtype::Int64, {2})},
      {"full size=[2] fill_value=true", Tensor::of(Dtype::Bool, {2})},
      {"full_like self=int8[3] fill_value=2.5", Tensor::of(Dtype::Int8, {3})},
      {"scalar_tensor s=1", Tensor::of(Dtype::Float32, {})},
      {"zeros size=[0,2]", Tensor::of(Dtype::Float32, {0, 2})},
      {"arange end=5", Tensor::of(Dtype::Int64, {5})},
      {"arange end=2.5", Tensor::of(Dtype::Float32, {3})},
      {"arange.start_step start=1 end=1.3 step=0.1", Tensor::of(Dtype::Float32, {4})},
      {"view_as_real_copy self=complex128[3]", Tensor::of(Dtype::Float64, {3, 2})},
  };
  for (const auto& [text, out] : examples)
    EXPECT_EQ(with_default_outs(parse_case(text)).outs()[0], out) << text;
}

TEST(MadeTensors, TakeTheDtypeOfAWrittenOutUnlessAnotherIsAskedFor) {
  const auto rule_of = [](const char* text) {
    return expect(with_default_outs(parse_case(text))).rule;
  };
  EXPECT_EQ(rule_of("full size=[2] fill_value=1 out=int8[2]"), "");
  EXPECT_EQ(rule_of("full size=[2] fill_value=128 out=int8[2]"), "fill_value.range");
  EXPECT_EQ(rule_of("full size=[2] fill_value=1 dtype=int16 out=int8[2]"), "out.dtype");
}

TEST(Arange, MayRoundEachElementButNotAddUpItsSteps) {
  const char* text = "arange.start_step start=1 end=100 step=0.1";
  EXPECT_EQ(verdict_on_elements(text, [](int64_t i) { return 1 + static_cast<float>(i) * 0.1F; }),
            "right");
  float sum = 0;
  EXPECT_NE(verdict_on_elements(text, [&](int64_t i) { return sum = i == 0 ? 1 : sum + 0.1F; }),
            "right");
}

TEST(Rand, IsHeldToItsRangeItsDistributionAndIndependence) {
  const std::pair<Element32, const char*> kernels[] = {
      {uniform_at, "right"},
      {[](int64_t i) { return i == 9 ? 1 : uniform_at(i); }, "out[9] holds 1"},
      {[](int64_t i) { return uniform_at(i) * 0.98F; }, "quantiles"},
      {[](int64_t) { return 0.5F; }, "equal to the one 1 before"},
      {[](int64_t i) { return uniform_at(i / 2); }, "equal to the one 1 before"},
      {[](int64_t i) { return uniform_at(i % 8000); }, "equal to the one 8000 before"},
      {[](int64_t i) { return i % 2 == 0 ? uniform_at(i) : 1 - uniform_at(i - 1); }, "neighbours"},
  };
  for (const auto& [kernel, words] : kernels)
    EXPECT_PRED2(has_words, verdict_on_elements("rand size=[8192]", kernel), words);
}

TEST(Randn, IsHeldToItsSpreadAndToWritingEveryElement) {
  float prefill = 0;
  std::memset(&prefill, static_cast<int>(kPrefill), sizeof prefill);
  const std::pair<Element32, const char*> kernels[] = {
      {normal_at, "right"},
      {[](int64_t i) { return normal_at(i) * 1.1F; }, "quantiles"},
      {[](int64_t i) { return normal_at(i) + 0.1F; }, "quantiles"},
      {[=](int64_t i) { return i < 39'999 ? normal_at(i) : prefill; }, "not written"},
  };
  for (const auto& [kernel, words] : kernels)
    EXPECT_PRED2(has_words, verdict_on_elements("randn size=[40000]", kernel), words);
}

TEST(Dropout, MayChooseAnyLikelyMaskAndMustScaleWhatItKeeps) {
  const auto verdict = [](std::function<bool(int64_t)> mask, float kept) {
    truth_at = std::move(mask);
    return verdict_on_elements("native_dropout input=float32[4096]:values[3] p=0.25 train=true",
                               [=](int64_t i) { return truth_at(i) ? kept : 0; });
  };
  EXPECT_EQ(verdict([](int64_t i) { return uniform_at(i) > 0.25F; }, 4), "right");
  EXPECT_EQ(verdict([](int64_t i) { return uniform_at(i) < 0.75F; }, 4), "right");
  EXPECT_NE(verdict([](int64_t i) { return uniform_at(i) > 0.25F; }, 3), "right");
  EXPECT_PRED2(has_words, verdict([](int64_t i) { return uniform_at(i) < 0.25F; }, 4), "are true");
  EXPECT_PRED2(has_words, verdict([](int64_t i) { return i % 4 != 0; }, 4), "4 before");
}

}  // namespace
}  // namespace stridewise::suite

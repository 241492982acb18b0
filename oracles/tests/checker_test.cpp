// Verdicts on views, in-place calls and returned results, with kernels that are wrong on purpose.
#include "oracles/judge/checker.h"

#include <gtest/gtest.h>

#include <csignal>
#include <cstring>

#include "oracles/spec/outs.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/target/library_executor.h"
#include "oracles/target/protected_call.h"
#include "oracles/tests/built_in.h"

namespace stridewise::suite {
namespace {

using Kernel = decltype(StridewiseTarget::call);

// "right", "not sent", or the first failure's message.
std::string verdict_on(std::string_view text, uint32_t promises, Kernel kernel) {
  const Case call = with_default_outs(parse_case(text));
  const std::array<const char*, 2> names{call.schema->name.c_str()};
  const StridewiseTarget target{STRIDEWISE_TARGET_VERSION, "test", names.data(), kernel, promises};
  const Contract contract(read_declaration(&target), built_in());
  LibraryExecutor executor(target, contract);
  const Outcome outcome = Checker(contract, executor).check(call, expect(call));
  if (!outcome.failures.empty()) return outcome.failures.front().message;
  return outcome.answer == Outcome::Unsupported ? "not sent" : "right";
}

// Of bytes at rank 1, from the last input to the out or else to self.
template <bool kReadsStrides, bool kWritesStrides = true>
StridewiseAnswer copy_bytes(StridewiseCall* call) {
  const StridewiseTensor& to = call->out_count > 0 ? call->outs[0] : call->arguments[0].tensors[0];
  const StridewiseTensor& from = call->arguments[call->out_count > 0 ? 0 : 1].tensors[0];
  for (int64_t i = 0; i < to.sizes[0]; ++i) {
    static_cast<char*>(to.data)[kWritesStrides ? i * to.strides[0] : i] =
        static_cast<char*>(from.data)[kReadsStrides ? i * from.strides[0] : i];
  }
  return STRIDEWISE_ACCEPTED;
}

TEST(Checker, SendsAViewOnlyWithThePromiseAndSeesAnIgnoredStride) {
  const char* text = "clone self=int8[2]:strides[2]:start[1]";
  EXPECT_EQ(verdict_on(text, 0, copy_bytes<false>), "not sent");
  EXPECT_EQ(verdict_on(text, STRIDEWISE_TAKES_STRIDES, copy_bytes<true>), "right");
  EXPECT_EQ(verdict_on(text, STRIDEWISE_TAKES_STRIDES, copy_bytes<false>),
            "out[1] holds element 2 of the storage of self, which is outside the view, expected "
            "self[1]; 1 of 2 elements differ");
}

TEST(Checker, HoldsAnInPlaceCallToItsOwnElements) {
  const char* interleaved =
      "copy_ self=int8[2]:strides[2] src=int8[2]:strides[2]:start[1]:at[self]";
  EXPECT_EQ(verdict_on(interleaved, STRIDEWISE_TAKES_STRIDES, copy_bytes<true>), "right");
  EXPECT_EQ(verdict_on(interleaved, STRIDEWISE_TAKES_STRIDES, copy_bytes<true, false>),
            "wrote outside its result, at byte 1 of self");
  EXPECT_TRUE(verdict_on("copy_ self=int8[2] src=int8[2]", 0, [](StridewiseCall*) {
                return STRIDEWISE_ACCEPTED;
              }).starts_with("self[0] was not written"));
  const char* overlapping = "copy_ self=int8[2] src=int8[2]:at[self+1]";
  EXPECT_EQ(verdict_on(overlapping, 0, copy_bytes<true>), "not sent");
  EXPECT_TRUE(verdict_on(overlapping, STRIDEWISE_CHECKS_OVERLAP, copy_bytes<true>)
                  .starts_with("accepted a call that breaks self.overlap"));
}

TEST(Checker, SeesOneStrayIndexInARowThatStartsAndEndsStraight) {
  const Kernel ignores_index = [](StridewiseCall* call) {
    const StridewiseTensor& out = call->outs[0];
    std::memcpy(out.data, call->arguments[0].tensors[0].data, out.sizes[0]);
    return STRIDEWISE_ACCEPTED;
  };
  const auto verdict_with = [&](const std::string& middle) {
    return verdict_on("index_select self=int8[16] dim=0 index=int64[16]:values[0,1,2,3,4,5,6," +
                          middle + ",8,9,10,11,12,13,14,15]",
                      0, ignores_index);
  };
  EXPECT_EQ(verdict_with("7"), "right");
  EXPECT_EQ(verdict_with("2"), "out[7] holds self[7], expected self[2]; 1 of 16 elements differ");
}

template <char kTrue>
StridewiseAnswer store_true(StridewiseCall* call) {
  *static_cast<char*>(call->outs[0].data) = kTrue;
  return STRIDEWISE_ACCEPTED;
}

TEST(Checker, LetsACopyKeepATrueOrMakeItOneAndAConversionOnlyTheSecond) {
  const char* copied = "clone self=bool[1]:values[9]";
  const char* converted = "_to_dim_order_copy self=bool[1]:values[9] out=int8[1]";
  EXPECT_EQ(verdict_on(copied, 0, store_true<9>), "not sent");
  EXPECT_EQ(verdict_on(copied, STRIDEWISE_TAKES_ANY_BOOL, store_true<9>), "right");
  EXPECT_EQ(verdict_on(copied, STRIDEWISE_TAKES_ANY_BOOL, store_true<1>), "right");
  EXPECT_NE(verdict_on(copied, STRIDEWISE_TAKES_ANY_BOOL, store_true<2>), "right");
  EXPECT_EQ(verdict_on(converted, STRIDEWISE_TAKES_ANY_BOOL, store_true<1>), "right");
  EXPECT_NE(verdict_on(converted, STRIDEWISE_TAKES_ANY_BOOL, store_true<9>), "right");
}

template <int kCount, int32_t kDtype>
StridewiseAnswer return_self(StridewiseCall* call) {
  StridewiseTensor result = call->arguments[0].tensors[0];
  result.dtype = kDtype;
  for (int i = 0; i < kCount; ++i) stridewise_return(call, &result);
  return STRIDEWISE_ACCEPTED;
}

TEST(Checker, JudgesReturnedResultsByCountDtypeSizesAndValues) {
  const auto verdict = [](const char* text, Kernel kernel) {
    return verdict_on(text, STRIDEWISE_RETURNS_RESULTS, kernel);
  };
  const char* text = "clone self=int8[2,3]:order[1,0]";
  constexpr Kernel kRight = return_self<1, STRIDEWISE_INT8>;
  EXPECT_EQ(verdict(text, kRight), "right");
  EXPECT_EQ(verdict(text, return_self<0, STRIDEWISE_INT8>), "returned 0 results, expected 1");
  EXPECT_EQ(verdict(text, return_self<1, STRIDEWISE_UINT8>), "out is uint8, expected int8");
  EXPECT_EQ(verdict("t_copy self=int8[2,3]", kRight), "out has sizes [2,3], expected [3,2]");
  EXPECT_TRUE(verdict("t_copy self=int8[2,2]", kRight).starts_with("out[0,1] holds self[0,1]"));
  EXPECT_EQ(verdict("clone self=int8[2] out=int8[3]", kRight), "not sent");
}

TEST(Judge, TakesAnAbortForARefusalOnlyWithThePromise) {
  const Observation aborted{.death = death_by_signal(SIGABRT)};
  const auto kinds = [&](const char* text, uint32_t promises) {
    const Case call = with_default_outs(parse_case(text));
    const Contract contract({.operators = {"flip"}, .promises = promises}, built_in());
    Comparison unused;
    std::vector<Kind> found;
    for (const Failure& each : judge(call, expect(call), contract, {}, aborted, unused).failures)
      found.push_back(each.kind);
    return found;
  };
  EXPECT_EQ(kinds("flip self=int8[2] dims=[1]", 0), std::vector{Kind::Crash});
  EXPECT_EQ(kinds("flip self=int8[2] dims=[1]", STRIDEWISE_ABORT_IS_REFUSAL), std::vector<Kind>{});
  EXPECT_EQ(kinds("flip self=int8[2] dims=[0]", STRIDEWISE_ABORT_IS_REFUSAL),
            std::vector{Kind::RefusedValid});
}

}  // namespace
}  // namespace stridewise::suite

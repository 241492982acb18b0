// The table of the rules about tensors, limits and outs that operators share.
#pragma once

#include <stridewise/target.h>

#include <string_view>
#include <vector>

namespace stridewise::suite {

struct Spec;

struct Rule {
  std::string_view name;
  std::string_view demand;  // what a valid call keeps to

  constexpr operator std::string_view() const { return name; }
};

// Own stands for an operator's own rules, and for none.
enum class About { Own, Tensor, Result, Out, Self };

// draw/break_rule.cpp has the way to break each one that is about an operand.
struct SharedRule : Rule {
  About about;
  uint32_t weight;             // how often it is drawn, where an operator's own rule has 4
  uint32_t needs_promise = 0;  // of target.h, for a target to be held to it
  bool (*applies)(const SharedRule& rule, const Spec& spec) = nullptr;  // if not to every operator
};

bool is_listed_by(const SharedRule& rule, const Spec& spec);
bool has_three_dims(const SharedRule& rule, const Spec& spec);
bool has_list_of_outs(const SharedRule& rule, const Spec& spec);
bool restricts_out_dtype(const SharedRule& rule, const Spec& spec);
bool has_input(const SharedRule& rule, const Spec& spec);

inline constexpr SharedRule kTensorDtype{{"tensor.dtype", "a tensor's dtype is a known one"},
                                         About::Tensor,
                                         1,
                                         STRIDEWISE_CHECKS_MALFORMED};
inline constexpr SharedRule kTensorRank{{"tensor.rank", "a tensor's rank is at most 16"},
                                        About::Tensor,
                                        1,
                                        STRIDEWISE_CHECKS_MALFORMED};
inline constexpr SharedRule kTensorSize{{"tensor.size", "a tensor's sizes are 0 or more"},
                                        About::Tensor,
                                        1,
                                        STRIDEWISE_CHECKS_MALFORMED};
inline constexpr SharedRule kTensorOrder{
    {"tensor.order", "a tensor's dim order names each dimension once"},
    About::Tensor,
    1,
    STRIDEWISE_CHECKS_MALFORMED};
inline constexpr SharedRule kTensorLimit{{"tensor.limit", "a tensor's sizes and strides fit int32"},
                                         About::Tensor,
                                         1,
                                         STRIDEWISE_CHECKS_MALFORMED};
inline constexpr SharedRule kTensorNull{
    {"tensor.null", "data is null only where there are no elements"},
    About::Tensor,
    1,
    STRIDEWISE_CHECKS_MALFORMED};
inline constexpr SharedRule kResultRankLimit{
    {"result.rank_limit", "the result's rank is at most 16"}, About::Result, 2, 0, is_listed_by};
inline constexpr SharedRule kResultSizeLimit{
    {"result.size_limit", "the result's sizes fit int32"}, About::Result, 2, 0, is_listed_by};
inline constexpr SharedRule kResultStrideLimit{
    {"result.stride_limit", "the result's strides, in the out's dim order, fit int32"},
    About::Result,
    2,
    0,
    has_three_dims};
inline constexpr SharedRule kOutCount{
    {"out.count", "there is one out for each result"}, About::Out, 2, 0, has_list_of_outs};
inline constexpr SharedRule kOutRank{
    {"out.rank", "an out has the rank of its result"}, About::Out, 2};
inline constexpr SharedRule kOutDtype{
    {"out.dtype", "an out has a dtype that the operator can write its result in"},
    About::Out,
    2,
    0,
    restricts_out_dtype};
inline constexpr SharedRule kOutSizes{
    {"out.sizes", "a static out has the sizes of its result"}, About::Out, 2};
inline constexpr SharedRule kOutCapacity{
    {"out.capacity", "a dynamic out has room for its result"}, About::Out, 2};
inline constexpr SharedRule kOutOrder{
    {"out.order", "the out has the layout asked for"}, About::Out, 2, 0, is_listed_by};
inline constexpr SharedRule kOutOverlap{
    {"out.overlap", "a result shares no byte with an input or another result"},
    About::Out,
    3,
    STRIDEWISE_CHECKS_OVERLAP,
    has_input};
inline constexpr SharedRule kSelfOverlap{
    {"self.overlap",
     "a tensor that is written in place shares no element with itself or with another input"},
    About::Self,
    3,
    STRIDEWISE_CHECKS_OVERLAP};

inline constexpr const SharedRule* kSharedRules[] = {
    &kTensorDtype, &kTensorRank,      &kTensorSize,      &kTensorOrder,       &kTensorLimit,
    &kTensorNull,  &kResultRankLimit, &kResultSizeLimit, &kResultStrideLimit, &kOutCount,
    &kOutRank,     &kOutDtype,        &kOutSizes,        &kOutCapacity,       &kOutOrder,
    &kOutOverlap,  &kSelfOverlap};

// The one rule about what data holds, which the draws of contents must know.
inline constexpr Rule kNoZeroDivisor{"other.zero", "no integer is divided by zero"};

// Not a rule, but why a call that PyTorch takes is sent to no target.
inline constexpr Rule kNoMeaning{"no.meaning",
                                 "the suite has no bound for such a call, and does not make it"};

// Null for an operator's own rule.
const SharedRule* shared_rule(std::string_view name);
About about(std::string_view rule);

// Whether an edit of a valid call's tensors can break it, with the arguments left as they are.
bool is_about_operands(std::string_view rule);

// Whether calls that break it are a fair test of a target with these promises.
bool is_held_to(std::string_view rule, uint32_t promises);

// Every rule that a call of the operator can break: its own, then the shared ones.
std::vector<Rule> list_rules(const Spec& spec);

// What a valid call keeps to under the named rule.
std::string_view demand_of(const Spec& spec, std::string_view rule);

}  // namespace stridewise::suite

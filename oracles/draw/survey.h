// The survey: a fixed run of cases, the same on every machine and for every seed, that reaches each
// rule and each class of input.
#pragma once

#include "oracles/draw/draw.h"

namespace stridewise::suite {

// Every survey starts with so many draws, the first of them the plainest.
constexpr int64_t kSurveyDraws = 2000;

// That of an operator that converts goes on through every pair of dtypes: between two inputs and
// between input and out, each with and without elements.
constexpr int64_t kLongestSurvey = kSurveyDraws + 4 * std::ssize(kDtypes) * std::ssize(kDtypes);

inline int64_t survey_length(const Spec& spec) {
  return spec.converts || spec.may_convert_to_outs ? kLongestSurvey : kSurveyDraws;
}

Case survey_case(const Spec& spec, int64_t position, DrawOptions options = {});

// Whether to run a case of the survey in every variant. Variants differ in their fast paths, which
// smaller cases do not enter.
inline bool is_worth_every_variant(const Case& call) { return call.bytes() >= 512; }

}  // namespace stridewise::suite

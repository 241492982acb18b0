// The survey: a fixed run of cases, the same on every machine and for every seed, that reaches each
// rule and each class of input.
#pragma once

#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"

namespace stridewise::suite {

// Every survey starts with so many draws, the first of them the plainest.
constexpr int64_t kSurveyDraws = 2000;

// That of an operator that converts goes on through every pair of dtypes: between two inputs and
// between input and out, each with and without elements.
constexpr int64_t kDtypePairs = std::ssize(kDtypes) * std::ssize(kDtypes);
constexpr int64_t kSurveyWithPairs = kSurveyDraws + 4 * kDtypePairs;

// That of one that joins a list ends with every pair of inputs into an out of each of these. The
// outs that a call refuses are the only sign of the dtype that it has promoted its inputs to.
constexpr std::array kDtypeOfEachKind{Dtype::Bool, Dtype::Int32, Dtype::Float32, Dtype::Complex64};
constexpr int64_t kLongestSurvey = kSurveyWithPairs + std::ssize(kDtypeOfEachKind) * kDtypePairs;

inline int64_t survey_length(const Spec& spec) {
  if (spec.converts && spec.schema.parameters[0].role == Role::TensorList) return kLongestSurvey;
  return spec.converts || (spec.may_convert_to_outs && !spec.computes) ? kSurveyWithPairs
                                                                       : kSurveyDraws;
}

// Whether a case is the first of its pair of dtypes. A survey that is short of time keeps those.
constexpr bool is_first_of_its_pair(int64_t position) {
  return position >= kSurveyDraws && position < kSurveyWithPairs &&
         (position - kSurveyDraws) % 4 == 2;
}

Case survey_case(const Spec& spec, int64_t position, DrawOptions options = {});

// Whether to run a case of the survey in every variant. Variants differ in their fast paths, which
// smaller cases do not enter.
inline bool is_worth_every_variant(const Case& call, const Expectation& expectation) {
  return expectation.is_valid() && call.bytes() >= 512;
}

}  // namespace stridewise::suite

// The one record that states an operator: its schema, its rules, its meaning and its draws.
#pragma once

#include <string_view>
#include <vector>

#include "oracles/case/argument.h"
#include "oracles/case/dtype.h"

namespace stridewise::suite {

struct Case;
struct Expectation;
class Draw;

struct Rule {
  std::string_view name;
  std::string_view demand;  // what a valid call keeps to
};

inline bool same_dtype(Dtype result, Dtype out) { return result == out; }
inline bool any_dtype(Dtype /*result*/, Dtype /*out*/) { return true; }

struct Spec {
  std::string_view name;
  std::vector<Parameter> parameters;  // in the schema's order, without the out
  std::vector<Rule> rules;            // the operator's own; see expect/shared_rules.h for the rest

  // The operator's meaning. It is given only well-formed inputs, and does not look at the outs.
  Expectation (*expect)(const Case& call) = nullptr;

  // Draws the input sizes and the arguments of a valid call.
  void (*draw)(Draw& draw) = nullptr;

  // The ranks that the first input, or else the result, can have in a valid call.
  struct Ranks {
    int64_t min = 0;
    int64_t max = kMaxRank;
  } ranks;

  // The largest rank and size that the default enumeration covers.
  struct Scope {
    int64_t rank = 3;
    int64_t size = 3;
  } scope;

  // What a release enumerates: a rank further, where the number of cases allows.
  Scope deep_scope{.rank = 4, .size = 3};

  // Which of result.rank_limit, result.size_limit and out.order a call can break.
  std::vector<std::string_view> also_breaks;

  // The rank that a kernel would give the result of an invalid call, if not the first input's.
  int64_t (*out_rank)(const Case& call) = nullptr;

  bool (*out_takes)(Dtype result, Dtype out) = same_dtype;
  bool out_is_list = false;

  // PyTorch converts to outs of another dtype, though not for its like: a target may do either.
  bool may_convert_to_outs = false;
  bool converts = false;              // a valid call may mix dtypes
  bool input_layout_matters = false;  // the inputs' dim order is part of the meaning
  bool can_grow = false;  // the arguments alone can give the result any number of elements

  // Set by the table of specs.
  size_t number = 0;
  std::string_view file_stem;
};

}  // namespace stridewise::suite

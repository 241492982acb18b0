// The one record that states an operator: its schema, its rules, its meaning and its draws.
#pragma once

#include <string_view>
#include <vector>

#include "oracles/spec/feature.h"
#include "oracles/spec/rules.h"

namespace stridewise::suite {

class Draw;

inline bool every_dtype(Dtype /*dtype*/) { return true; }
inline bool same_dtype(Dtype result, Dtype out) { return result == out; }
inline bool any_dtype(Dtype /*result*/, Dtype /*out*/) { return true; }

struct Spec {
  Schema schema;
  std::vector<Rule> rules;  // the operator's own; see rules.h for the rest

  // The operator's meaning. It is given only well-formed inputs, and does not look at the outs.
  std::function<Expectation(const Case& call)> expect;

  // Draws the input sizes and the arguments of a valid call.
  std::function<void(Draw& draw)> draw;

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

  // Of the shared rules that only some operators can break, those that this one can.
  std::vector<std::string_view> also_breaks;

  // The rank that a kernel would give the result of an invalid call, if not the first input's.
  int64_t (*out_rank)(const Case& call) = nullptr;

  // How many positions an index tensor chooses among. It may be asked about an invalid call.
  std::function<int64_t(const Case& call, int64_t input)> index_bound;

  // The tensors that steer the call and are no data, such as scales. Their dtypes are their own,
  // and the spec's draw gives them their contents.
  std::vector<std::string_view> side_inputs;

  bool (*out_takes)(Dtype result, Dtype out) = same_dtype;

  // An out of another dtype may be refused, or converted to.
  bool may_convert_to_outs = false;

  // Its `dtype` argument names the out's, and with none the operator infers it. Even a refusal then
  // has Expectation::dtype.
  bool out_follows_dtype = false;

  bool converts = false;              // a valid call may mix dtypes
  bool input_layout_matters = false;  // the inputs' dim order is part of the meaning
  bool reads_storage = false;         // rather than elements, so that a view has no one meaning
  bool can_grow = false;  // the arguments alone can give the result any number of elements

  // Along any dimension of a result, if an element and its neighbour come from one input, and a
  // later one from where the same step leads, then so do all between. The judge then need not ask
  // about each. A call may exempt one dimension. A test holds the specs to this.
  bool has_straight_runs = false;

  // Its results come from a formula, within a bound, and are not elements of its inputs.
  bool computes = false;
  bool broadcasts = false;  // its inputs to one another
  bool varies = false;      // a right kernel may give the same call other bits the next time
  bool is_random = false;   // it varies so much that a wrong kernel may be right by chance

  // The dtypes of the data that are drawn. A valid call in another has no meaning here.
  bool (*has_dtype)(Dtype dtype) = every_dtype;

  // For each out, the dtype that it has whatever the data's is: bool for truths, int64 for indices.
  std::vector<std::optional<Dtype>> fixed_dtypes;

  // The dtype of the outs, if it follows from the data's, as that of a spectrum does.
  Dtype (*out_dtype)(Dtype data) = nullptr;

  // The dimensions of an input whose elements go into one result together. It may be asked about an
  // invalid call. An elementwise operator has none.
  Ints (*row_dims)(const Case& call, int64_t input) = nullptr;

  // The shared rules and the features that its calls reach seldom or never.
  std::vector<std::string_view> lacks;

  // The text of an operator that is composed of others.
  std::string_view definition;

  std::string_view file_stem;  // of a built-in spec, or of its family

  // Set by the registry.
  size_t number = 0;
  std::vector<Rule> all_rules;    // its own, then the shared ones that it can break
  std::vector<Feature> features;  // as a FeatureSet numbers them

  bool is_composed() const { return !definition.empty(); }
};

// The dtype of an operator's plainest call.
inline Dtype usual_dtype(const Spec& spec) {
  if (spec.has_dtype(Dtype::Float32)) return Dtype::Float32;
  if (spec.has_dtype(Dtype::Int64)) return Dtype::Int32;
  if (spec.has_dtype(Dtype::Complex64)) return Dtype::Complex64;
  return spec.has_dtype(Dtype::Int8) ? Dtype::Int8 : Dtype::UInt8;  // its data is quantized
}

// A call with the schema's defaults, and no tensors yet.
inline Case call_of(const Spec& spec) {
  Case call{.spec = &spec, .schema = &spec.schema, .has_out = spec.schema.is_in_place};
  call.arguments.reserve(spec.schema.parameters.size());
  for (const Parameter& parameter : spec.schema.parameters) {
    call.arguments.push_back(parameter.fallback.value_or(Argument::none()));
  }
  return call;
}

}  // namespace stridewise::suite

// What must happen to a call, and the words in which a spec says it.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include "oracles/case/number.h"
#include "oracles/spec/spec.h"

namespace stridewise::suite {

// An element of an input, or the fill value if there is no tensor.
struct Element {
  const Tensor* tensor = nullptr;
  Index at;
};

inline Element element(const Tensor& tensor, const Index& at) { return {&tensor, at}; }
inline Element fill_value() { return {}; }

// Sizes before they are known to fit anything.
using Shape = Pooled<Wide>;
inline Shape shape_of(const Ints& sizes) { return {sizes.begin(), sizes.end()}; }

// Where each element of a result comes from. It is asked only about results within the limits.
using Source = std::function<Element(const Index&)>;

// The other elements that are as right, where several compete for one place.
using OtherSources = std::function<std::vector<Element>(const Index&)>;

// Puts every element of every result of an operator that computes: see evaluation.h.
class Evaluation;
using Formula = std::function<void(Evaluation&)>;

// What is wrong with results whose elements are each within their bounds.
struct Flaw {
  std::string_view says;  // the same for every call, as "not uniform"
  std::string message;
};
using Relation = std::function<std::optional<Flaw>(Evaluation&)>;

struct Result {
  Shape sizes;
  Source source;  // empty if the operator computes its results, or writes no data

  // The sizes of a result that is within the limits.
  Ints narrow_sizes() const { return {sizes.begin(), sizes.end()}; }
};

enum class Verdict { Accept, Refuse, Either };

// It points into its Case, which must stay where it is, unchanged.
struct Expectation {
  Verdict verdict = Verdict::Accept;
  std::string_view rule;  // why the call must, or may, be refused
  Pooled<Result> results;
  std::optional<Dtype> dtype;  // the result's, if not the first input's
  std::optional<Ints> order;   // the layout that the out must have
  Number fill;
  OtherSources other_sources;  // of the first result
  Relation relation;           // of the results of the formula
  Formula formula;             // empty where the values are undefined
  Wide steps = 0;              // that the formula takes, if they are far more than the elements
  int64_t crooked_dim = -1;    // the one along which Spec::has_straight_runs does not hold

  bool is_valid() const { return verdict != Verdict::Refuse; }
  bool has_data(const Result& result) const { return result.source || formula; }
  bool has_elements() const {
    return std::ranges::any_of(results, [&](const Result& result) {
      return has_data(result) && product(result.sizes) > 0;
    });
  }

  Expectation&& computed_by(Formula value) && {
    return formula = std::move(value), std::move(*this);
  }

  Expectation&& or_from(OtherSources value) && {
    return other_sources = std::move(value), std::move(*this);
  }

  Expectation&& such_that(Relation value) && {
    return relation = std::move(value), std::move(*this);
  }

  Expectation&& in_steps(Wide value) && { return steps = value, std::move(*this); }
  Expectation&& crooked_along(int64_t dim) && { return crooked_dim = dim, std::move(*this); }
  Expectation&& of_dtype(Dtype value) && { return dtype = value, std::move(*this); }
  Expectation&& in_order(Ints value) && { return order = std::move(value), std::move(*this); }
  Expectation&& filled_with(Number value) && { return fill = value, std::move(*this); }

  // For a point where PyTorch contradicts itself: if `doubtful`, refusal is right too.
  Expectation&& or_refuse_if(bool doubtful, std::string_view why) && {
    if (doubtful && verdict == Verdict::Accept) {
      verdict = Verdict::Either;
      rule = why;
    }
    return std::move(*this);
  }

  // The same, and a call that is accepted may give any values.
  Expectation&& undefined_if(bool is_undefined, std::string_view why) && {
    if (is_undefined && is_valid() && rule != kNoMeaning) {
      verdict = Verdict::Either;
      rule = why;
      formula = nullptr;
      for (Result& result : results) result.source = nullptr;
    }
    return std::move(*this);
  }
};

inline Expectation refuse(std::string_view rule) {
  return {.verdict = Verdict::Refuse, .rule = rule};
}

inline Expectation accept(Result result) {
  Expectation expectation;
  expectation.results.push_back(std::move(result));
  return expectation;
}

inline Expectation accept(Shape sizes, Source source = {}) {
  return accept(Result{std::move(sizes), std::move(source)});
}

inline Expectation accept_copy_of(const Tensor& tensor) {
  return accept(shape_of(tensor.sizes), [&tensor](const Index& at) { return element(tensor, at); });
}

// A list of results, where `result(i)` gives each.
template <class MakeResult>
Expectation accept_each(Wide count, MakeResult result) {
  if (count > kMaxListEntries) return refuse(kOutCount);  // no case lists so many outs
  Expectation expectation;
  for (int64_t i = 0; i < count; ++i) expectation.results.push_back(result(i));
  return expectation;
}

// The position that `value` names among `count`, where -1 is the last; nothing if there is none.
inline std::optional<int64_t> wrap(int64_t value, int64_t count) {
  if (value < -count || value >= count) return std::nullopt;
  return value < 0 ? value + count : value;
}

// The same for a dimension. As in PyTorch, a tensor of rank 0 answers to dims 0 and -1.
inline std::optional<int64_t> wrap_dim(int64_t dim, int64_t rank) {
  return wrap(dim, std::max<int64_t>(rank, 1));
}

// The size along a dim that wrap_dim() gave: 1 at rank 0.
inline int64_t size_at(const Ints& sizes, int64_t dim) { return sizes.empty() ? 1 : sizes[dim]; }

inline std::optional<Ints> wrap_dims(Ints dims, int64_t rank) {
  for (int64_t& dim : dims) {
    const auto position = wrap_dim(dim, rank);
    if (!position) return std::nullopt;
    dim = *position;
  }
  return dims;
}

inline bool has_duplicate(const Ints& values) {
  return std::ranges::any_of(values, [&](int64_t v) { return std::ranges::count(values, v) > 1; });
}

}  // namespace stridewise::suite

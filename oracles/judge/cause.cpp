#include "oracles/judge/cause.h"

#include "oracles/case/text.h"
#include "oracles/spec/facts.h"

namespace stridewise::suite {
namespace {

constexpr std::string_view kByNarrowType = "through a narrower type";
constexpr std::string_view kByCancellation = "through cancellation";

// Whether every element, right or wrong, is what the manner gives, and each wrong one tellingly so.
template <class IsTelling>
bool reproduces(const Computed& computed, const Manner& manner, const Marks& wrong,
                IsTelling is_telling) {
  bool all = true;
  computed.for_each_bound(manner, [&](size_t number, const Bound& bound) {
    return all = admits(bound.values, computed.bytes_of(bound)) &&
                 (!wrong[number] || is_telling(bound.values));
  });
  return all;
}

// Clears the marks of the elements that the manner admits, and says whether there were any.
template <class IsTelling>
bool excuse(const Computed& computed, const Manner& manner, Marks& wrong, IsTelling is_telling) {
  const int64_t before = wrong.count();
  if (before == 0) return false;
  computed.for_each_bound(manner, [&](size_t number, const Bound& bound) {
    const std::byte* bytes = computed.bytes_of(bound);
    if (wrong[number] && !bound.values.is_exact() && admits(bound.values, bytes) &&
        is_telling(number, bound.values, load_float(bound.values.arithmetic->dtype, bytes))) {
      wrong.clear(number);
    }
    return number < wrong.last();
  });
  return wrong.count() < before;
}

// The wrong elements that have the wrong sign, or are zero, where the bound has only one sign.
struct Astray {
  Marks opposite;
  Marks vanished;
};

Astray astray_among(const Computed& computed, const Manner& declared, const Marks& wrong) {
  Astray astray;
  computed.for_each_bound(declared, [&](size_t number, const Bound& bound) {
    const Interval& values = bound.values;
    if (wrong[number] && !values.is_exact() && !values.is_nan() && !values.has_zero()) {
      const double got = load_float(values.arithmetic->dtype, computed.bytes_of(bound));
      if (got == 0) astray.vanished.set(number);
      if (values.low > 0 ? got < 0 : got > 0) astray.opposite.set(number);
    }
    return number < wrong.last();
  });
  return astray;
}

// The types that a kernel on these data might compute in by mistake, the likeliest first.
std::vector<Dtype> narrower_types(const Case& call) {
  const auto has = [&](auto predicate) { return any_data_tensor(call, predicate); };
  const auto has_part = [&](Dtype dtype) {
    return has([=](const Tensor& tensor) { return part_dtype(tensor.dtype) == dtype; });
  };
  std::vector<Dtype> types;
  const bool has_integers = has([](const Tensor& tensor) { return is_integer(tensor.dtype); });
  if (has_integers || has_part(Dtype::Float64)) types.push_back(Dtype::Float32);
  if (has_integers) types.push_back(Dtype::Float64);
  for (const Dtype half : {Dtype::Float16, Dtype::BFloat16}) {
    if (has_part(half) || has_part(Dtype::Float32)) types.push_back(half);
  }
  return types;
}

std::string lost_terms(const Computed& computed, const Manner& declared, const Marks& wrong) {
  const auto is_number = [](const Interval& bound) { return !bound.may_be_nan; };
  Manner manner = declared;
  for (const int64_t block : {1, 4, 8, 16, 32}) {
    manner.loses_tail_of = block;
    if (!reproduces(computed, manner, wrong, is_number)) continue;
    return block == 1 ? "matches a result that leaves out the last term"
                      : concat(
                            "matches a result that leaves out the terms after the last whole "
                            "block of ",
                            block);
  }
  manner.loses_tail_of = 0;
  manner.loses_first_term = true;
  return reproduces(computed, manner, wrong, is_number)
             ? "matches a result that leaves out the first term"
             : "";
}

class CauseSearch {
 public:
  CauseSearch(const Computed& computed, const Manner& declared, Marks& wrong)
      : computed_(computed),
        declared_(declared),
        wrong_(wrong),
        has_rows_(computed.call.spec->row_dims != nullptr) {}

  // A type that the call has is the likeliest, and may explain much. Another must explain closely.
  Cause run() {
    std::vector<Dtype> own;
    std::vector<Dtype> others;
    for (const Dtype type : narrower_types(computed_.call)) {
      // A kernel for float64 is as likely to fall back on float32.
      const Dtype data = type == Dtype::Float32 ? Dtype::Float64 : type;
      const auto has_it = [=](const Tensor& tensor) { return part_dtype(tensor.dtype) == data; };
      (any_data_tensor(computed_.call, has_it) ? own : others).push_back(type);
    }

    for (const Dtype type : own) match(type);
    if (wrong_.count() > 0) astray_ = astray_among(computed_, declared_, wrong_);
    try_cancellation();
    for (const Dtype type : own) try_bound_of(type, true);
    if (wrong_.count() == 0) return cause_;
    if (std::string lost = has_rows_ ? lost_terms(computed_, declared_, wrong_) : ""; !lost.empty())
      return {std::move(lost)};
    for (const Dtype type : others) match(type);
    if (contains(others, Dtype::Float32)) try_bound_of(Dtype::Float32, false);
    return wrong_.count() == 0 ? cause_ : Cause();
  }

 private:
  std::string computing_in(Dtype type) const {
    return has_rows_ ? concat("a ", dtype_name(type), " accumulator")
                     : concat("arithmetic in ", dtype_name(type));
  }

  // A NaN or an infinity has many causes. It tells only where all the data has so little range.
  bool may_overflow(Dtype type) const {
    return type == Dtype::Float16 && dtype_of(computed_.call) == type &&
           !has_mixed_dtypes(computed_.call);
  }

  void match(Dtype type) {
    const auto is_telling = [&](const Interval& bound) {
      return bound.is_exact() ? !bound.may_be_nan
                              : bound.is_finite() || (may_overflow(type) && !is_vacuous(bound));
    };
    const auto does_so = [&](bool keeps_inputs) {
      const Manner manner{
          .intermediates = &format_of(type), .simulates = true, .keeps_inputs = keeps_inputs};
      return reproduces(computed_, manner, wrong_, is_telling);
    };
    if (wrong_.count() == 0 || !(does_so(false) || (has_rows_ && does_so(true)))) return;
    wrong_ = {};
    cause_ = {"matches " + computing_in(type), kByNarrowType};
  }

  void try_cancellation() {
    Manner manner = declared_;
    manner.cancels = true;
    // A variance may cancel to less than nothing, but exp(x) - 1 never has the wrong sign.
    const auto is_telling = [&](size_t number, const Interval&, double) {
      return has_rows_ || !astray_.opposite[number];
    };
    if (!excuse(computed_, manner, wrong_, is_telling)) return;
    cause_ = {concat("is within the error of cancellation, as in ",
                     has_rows_ ? "a variance by E[x^2] - E[x]^2" : "exp(x) - 1 or log(1 + x)"),
              kByCancellation};
  }

  void try_bound_of(Dtype type, bool is_own) {
    Manner manner = declared_;
    manner.intermediates = &format_of(type);
    manner.cancels |= is_own && has_rows_;
    const auto is_telling = [&](size_t number, const Interval& bound, double got) {
      if (is_vacuous(bound) && (astray_.opposite[number] || astray_.vanished[number])) return false;
      if (is_own) return std::isfinite(got) ? has_rows_ || bound.is_finite() : may_overflow(type);
      return bound.is_finite() && bound.high - bound.low <= bound.magnitude() / 16;
    };
    if (excuse(computed_, manner, wrong_, is_telling))
      cause_ = {"is within the error of " + computing_in(type), kByNarrowType};
  }

  const Computed& computed_;
  const Manner& declared_;
  Marks& wrong_;
  const bool has_rows_;
  Astray astray_;
  Cause cause_;  // the last that was needed
};

}  // namespace

Cause find_cause(const Computed& computed, const Manner& declared, Marks& wrong) {
  return CauseSearch(computed, declared, wrong).run();
}

}  // namespace stridewise::suite

#include "oracles/shrink/refit.h"

#include "oracles/draw/break_rule.h"
#include "oracles/spec/facts.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

constexpr int kRepairsTried = 3;
constexpr uint64_t kBreakingsTried = 6;

// How a refitted out differs from its result.
struct Fit {
  enum Sizes { Exact, Larger, Smaller } sizes;
  int64_t dropped_dim;     // which of the old out's dimensions went, if its rank fell by one
  size_t first_model = 0;  // how many of the old outs went from the front of the list
};

Tensor refitted_out(const Case& call, const Expectation& expectation, const Result& result,
                    Tensor out, Fit fit) {
  const Tensor exact = exact_out(call, expectation, result);
  if (!call.spec->may_convert_to_outs && !call.spec->out_takes(exact.dtype, out.dtype)) {
    out.dtype = exact.dtype;
  }
  const bool one_went = out.rank() == exact.rank() + 1 && fit.dropped_dim >= 0;
  out.order =
      order_at_rank(one_went ? order_without(out.order, fit.dropped_dim) : out.order, exact.rank());
  if (expectation.order && !same_layout(exact.sizes, *expectation.order, out.order)) {
    out.order = exact.order;
  }
  out.sizes = exact.sizes;
  out.spare = 0;
  if (fit.sizes != Fit::Exact && out.dynamic && out.rank() > 0) {
    const int64_t numel = wrapped(exact.numel());
    out.sizes = with_replaced(Ints(out.rank(), 1), 0, fit.sizes == Fit::Larger ? numel + 1 : 1);
    if (fit.sizes == Fit::Smaller) out.spare = std::max<int64_t>(numel - 1, 0);
  }
  if (out.capacity() > 0) out.null = false;
  if (out.alias && out.alias->tensor < std::ssize(call.tensors)) {
    out.alias->offset_bytes =
        wrapped(out.alias->offset_bytes < 0 ? -out.capacity_bytes()
                                            : call.tensors[out.alias->tensor].capacity_bytes());
  }
  return out;
}

bool offer_breaking(const Case& valid, std::string_view rule, const Offer& offer) {
  if (!expect(valid).is_valid() || valid.tensors.empty()) return false;
  const DrawOptions options{.promises = 0};
  for (uint64_t seed = 0; seed < kBreakingsTried; ++seed) {
    SeededChoices choices(seed);
    Draw draw(*valid.spec, choices, options);
    Case broken = valid;
    break_rule(draw, broken, rule);
    if (offer(std::move(broken))) return true;
  }
  return false;
}

// The last outs are matched up, since an edit that leaves fewer must keep the odd one.
Case with_dtypes_of(Case call, std::span<const Tensor> old_outs) {
  const auto outs = call.outs();
  for (size_t back = 1; back <= std::min(outs.size(), old_outs.size()); ++back) {
    outs[outs.size() - back].dtype = old_outs[old_outs.size() - back].dtype;
  }
  return call;
}

bool offer_with_fitting_outs(const Case& call, const Expectation& expectation,
                             std::string_view rule, const Offer& offer) {
  const auto old = call.outs();
  std::vector<Fit> fits{{Fit::Exact, -1}};
  if (!old.empty() && !expectation.results.empty() && !is_contiguous(old[0].order) &&
      old[0].rank() == std::ssize(expectation.results[0].sizes) + 1) {
    for (const int64_t dim : ascending(old[0].rank())) fits.push_back({Fit::Exact, dim});
  }
  if (std::ranges::any_of(old, &Tensor::dynamic)) {
    fits.insert(fits.end(), {{Fit::Larger, -1}, {Fit::Smaller, -1}});
  }
  if (old.size() > expectation.results.size()) {
    fits.push_back({Fit::Exact, -1, old.size() - expectation.results.size()});
  }
  for (const Fit fit : fits) {
    Pooled<Tensor> outs;
    for (const Result& result : expectation.results) {
      const Tensor model =
          old.empty() ? Tensor{} : old[std::min(fit.first_model + outs.size(), old.size() - 1)];
      outs.push_back(refitted_out(call, expectation, result, model, fit));
    }
    Case refitted = call;
    refitted.set_outs(std::move(outs));
    mend_attributes(refitted);
    if (rule == kOutDtype && offer(with_dtypes_of(refitted, old))) return true;
    if (is_about_operands(rule) ? offer_breaking(refitted, rule, offer) : offer(refitted)) {
      return true;
    }
  }
  return false;
}

Ints cut_to_int32(const Shape& sizes) {
  Ints cut;
  for (const Wide size : sizes) cut.push_back(static_cast<int32_t>(size));
  return cut;
}

// What a kernel that skips a check would make of a list: the sizes of the out, cut to 32 bits, or
// the number of outs.
bool offer_with_outs_as_listed(const Case& call, const Offer& offer) {
  for (size_t position = 0; position < call.arguments.size(); ++position) {
    const Role role = call.schema->parameters[position].role;
    const Ints& list = call.arguments[position].ints;
    Pooled<Tensor> outs;
    if (call.schema->out_is_list && is_int_list(role)) {
      outs.assign(list.size(), call.outs()[0]);
    } else if (role == Role::Sizes) {
      outs.push_back(Tensor::of(call.outs()[0].dtype, cut_to_int32(shape_of(list))));
    } else {
      continue;
    }
    Case guessed = call;
    guessed.set_outs(std::move(outs));
    if (offer(std::move(guessed))) return true;
  }
  return false;
}

// Outs for results that pass the limits, as a kernel with 32-bit sizes would size them.
bool offer_with_wrapped_outs(Case call, const Expectation& expectation, const Offer& offer) {
  if (call.outs().size() != expectation.results.size()) return false;
  for (size_t i = 0; i < call.outs().size(); ++i) {
    Tensor& out = call.outs()[i];
    const Shape& sizes = expectation.results[i].sizes;
    out = Tensor::of(out.dtype, cut_to_int32(sizes));
  }
  return offer(std::move(call));
}

// The out moves by the same steps as the first input, as that of a pad does.
bool offer_with_stepped_out(Case call, const Case& before, const Offer& offer) {
  if (call.inputs().empty()) return false;
  const Ints& now = call.tensors[0].sizes;
  const Ints& was = before.tensors[0].sizes;
  Ints& sizes = call.outs()[0].sizes;
  if (now == was || now.size() != was.size() || now.size() != sizes.size()) return false;
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    sizes[dim] = wrapped(Wide{sizes[dim]} + now[dim] - was[dim]);
  }
  return offer(std::move(call));
}

// With no result to fit, the outs follow the inputs' rank, layout and dtype.
bool offer_with_guessed_outs(const Case& call, const Case& before, const Offer& offer) {
  if (call.outs().empty() || call.inputs().empty() != before.inputs().empty()) return false;
  if (offer_with_outs_as_listed(call, offer) || offer_with_stepped_out(call, before, offer))
    return true;
  const Tensor& old = call.outs()[0];
  const int64_t change = likely_out_rank(call) - likely_out_rank(before);
  for (const int64_t rank : {old.rank() + change, likely_out_rank(call)}) {
    Tensor out = roomy_out(call, old.dtype, rank);
    out.order = order_at_rank(old.order, out.rank());
    Tensor like_input = call.inputs().empty() ? out : call.inputs()[0];
    like_input.alias.reset();
    for (const Tensor& guess : {like_input, out}) {
      Case guessed = call;
      guessed.set_outs(Pooled<Tensor>(call.outs().size(), guess));
      for (int64_t number = call.input_count(); number < std::ssize(call.tensors); ++number)
        guessed.tensors[number].dtype = fixed_dtype(call, number).value_or(guess.dtype);
      if (offer(std::move(guessed))) return true;
    }
  }
  return false;
}

bool has_usable_results(const Expectation& expectation) {
  return expectation.is_valid() &&
         std::ranges::all_of(expectation.results, [](const Result& result) {
           return limit_fault(result).empty() && product(result.sizes) <= INT32_MAX;
         });
}

// Whether the inputs and arguments are as a call that breaks `rule` needs them.
bool inputs_suit(const Expectation& expectation, std::string_view rule) {
  if (expectation.is_valid()) {
    return rule.empty() || is_about_operands(rule) || about(rule) == About::Result;
  }
  return expectation.rule == rule;
}

bool offer_with_outs(const Case& call, const Case& before, std::string_view rule,
                     const Offer& offer) {
  if (offer(call)) return true;
  if (call.schema->is_in_place) return is_about_operands(rule) && offer_breaking(call, rule, offer);
  const Expectation expectation = expect_of_inputs(call);
  if (has_usable_results(expectation) && offer_with_fitting_outs(call, expectation, rule, offer)) {
    return true;
  }
  if (rule == kResultSizeLimit && offer_with_wrapped_outs(call, expectation, offer)) return true;
  return !rule.empty() && offer_with_guessed_outs(call, before, offer);
}

Ints input_sizes_and_integers(const Case& call) {
  Ints values;
  for (const Tensor& input : call.inputs()) {
    values.insert(values.end(), input.sizes.begin(), input.sizes.end());
  }
  for_each_integer(call, [&](int64_t value, const Parameter&) { values.push_back(value); });
  return values;
}

// Values that would make up for the edit: the same step or ratio, or simply a small one.
Ints repairs_for(int64_t value, const Ints& old_values, const Ints& new_values) {
  Ints values{wrapped(Wide{value} - 1), 0, 1};
  const auto [was, is] = std::ranges::mismatch(old_values, new_values);
  if (was != old_values.end() && is != new_values.end() && *was != 0) {
    const int64_t now = old_values.size() == new_values.size() ? *is : 1;
    const Wide step = Wide{now} - *was;
    values.insert(values.begin(), {wrapped(Wide{value} * now / *was), wrapped(value + step),
                                   wrapped(value - step), now});
  }
  values.push_back(wrapped(Wide{value} + 1));
  return values;
}

bool offer_repaired(Case call, const Case& before, std::string_view rule, const Offer& offer) {
  const Ints old_values = input_sizes_and_integers(before);
  const Ints new_values = input_sizes_and_integers(call);
  const bool has_indices = any_tensor(call, [](const Tensor& t) { return !t.values.empty(); });
  int repairs = 0;
  bool taken = false;
  const auto offer_if_suited = [&] {
    if (taken || repairs == kRepairsTried) return;
    // Most changes do not suit, and only an index tensor needs mending before the spec can tell.
    if (!has_indices && !inputs_suit(expect_of_inputs(call), rule)) return;
    Case repaired = call;
    mend_attributes(repaired);
    if (!inputs_suit(expect_of_inputs(repaired), rule)) return;
    ++repairs;
    taken = offer_with_outs(repaired, before, rule, offer);
  };
  const auto vary = [&](int64_t& slot) {
    const int64_t original = slot;
    for (const int64_t value : repairs_for(original, old_values, new_values)) {
      slot = value;
      if (value != original) offer_if_suited();
    }
    slot = original;
  };
  for_each_integer(call, [&](int64_t& slot, const Parameter& parameter) {
    if (parameter.role != Role::IndexTensor) vary(slot);
  });
  for (Tensor& input : call.inputs()) {
    for (int64_t& size : input.sizes) vary(size);
  }
  // Failing that, every index and every entry of a plain list goes to its least.
  for_each_integer(call, [](int64_t& slot, const Parameter& parameter) {
    if (parameter.role == Role::IndexTensor || parameter.role == Role::Ints) slot = 0;
  });
  offer_if_suited();
  return taken;
}

}  // namespace

bool offer_refitted(Case edited, const Case& before, Aim aim, const Offer& offer) {
  const std::string_view rule = aim.rule;
  for (Tensor& input : edited.inputs()) {
    if (input.numel() > 0 && rule != kTensorNull) input.null = false;
  }
  mend_attributes(edited);
  const auto out_dtype = [](const Case& call) {
    return call.outs().empty() ? std::nullopt : std::optional(call.outs()[0].dtype);
  };
  if (rule != kOutDtype && out_dtype(edited) != out_dtype(before)) ask_for_out_dtype(edited);
  if (inputs_suit(expect_of_inputs(edited), rule)) {
    return offer_with_outs(edited, before, rule, offer);
  }
  return aim.repair && offer_repaired(std::move(edited), before, rule, offer);
}

}  // namespace stridewise::suite

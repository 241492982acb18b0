#include "oracles/target/contract.h"

#include "oracles/case/scanner.h"
#include "oracles/case/text.h"
#include "oracles/spec/facts.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/specs/table.h"

namespace stridewise::suite {
namespace {

// Whether the outs, taken whole, share bytes with another tensor.
bool capacities_overlap(const Case& call) {
  std::vector<Wide> bytes;
  for (const Tensor& out : call.outs()) bytes.push_back(out.capacity_bytes());
  return outs_overlap(call, bytes);
}

}  // namespace

Contract::Contract(Declaration declaration) : declaration_(std::move(declaration)) {
  try {
    for (const std::string& name : declaration_.operators) spec_named(name);
    for (const auto& restriction : declaration_.restrictions) {
      add_restriction(Restriction::parse(restriction.operators, restriction.when));
    }
  } catch (const InputError& error) {
    throw TargetError(concat("the target's declaration is wrong: ", error.what()));
  }
  for (const Spec& spec : all_specs()) {
    if (contains(declaration_.operators, spec.name)) specs_.push_back(&spec);
  }
  draw_options_ = {
      .malformed = promises(STRIDEWISE_CHECKS_MALFORMED),
      .overlap = promises(STRIDEWISE_CHECKS_OVERLAP),
      .misaligned = promises(STRIDEWISE_TAKES_MISALIGNED),
      .favours_contiguous = declaration_.dim_orders == STRIDEWISE_CONTIGUOUS_ONLY,
      .favours_channels_last = declaration_.dim_orders == STRIDEWISE_CONTIGUOUS_OR_CHANNELS_LAST,
      .sizes_of_interest = {declaration_.sizes_of_interest.begin(),
                            declaration_.sizes_of_interest.end()},
      .may_refuse = [this](const Case& call) { return may_refuse(call); },
  };
  for (const DtypeFacts& entry : kDtypes) {
    if ((declaration_.dtypes >> static_cast<int>(entry.dtype)) % 2 == 1) {
      draw_options_.favoured_dtypes.push_back(entry.dtype);
    }
  }
}

bool Contract::is_held_to(std::string_view rule) const {
  if (rule.starts_with("tensor.")) return promises(STRIDEWISE_CHECKS_MALFORMED);
  if (rule == "out.overlap") return promises(STRIDEWISE_CHECKS_OVERLAP);
  return rule != "result.stride_limit" || !promises(STRIDEWISE_WIDE_SIZES);
}

std::string_view Contract::objection(const Case& call, const Expectation& expectation) const {
  const auto& [no_operator, malformed, overlap, misaligned, wide] = kObjections;
  if (!supports(*call.spec)) return no_operator;
  const auto is_malformed = [](const Tensor& tensor) {
    return !metadata_fault(tensor).empty() || (tensor.null && tensor.capacity() > 0);
  };
  if (!promises(STRIDEWISE_CHECKS_MALFORMED) && any_tensor(call, is_malformed)) {
    return malformed;
  }
  if (!promises(STRIDEWISE_CHECKS_OVERLAP) && has_alias(call) && capacities_overlap(call)) {
    return overlap;
  }
  if (!promises(STRIDEWISE_TAKES_MISALIGNED) && is_misaligned(call)) {
    return misaligned;
  }
  // A result with elements has no room in any out, so 64-bit sizes excuse only an empty one.
  const bool past_int32 =
      expectation.rule == "result.size_limit" || expectation.rule == "result.stride_limit";
  const auto is_empty = [](const Result& result) { return product(result.sizes) == 0; };
  if (promises(STRIDEWISE_WIDE_SIZES) &&
      (expectation.rule == "tensor.limit" ||
       (past_int32 && std::ranges::any_of(expectation.results, is_empty)))) {
    return wide;
  }
  return "";
}

// The strides of an empty tensor address nothing, and PyTorch accepts such a call. Only a target
// that refuses malformed tensors is bound not to make one.
bool Contract::may_accept(const Expectation& expectation) const {
  return expectation.rule == "result.stride_limit" && !promises(STRIDEWISE_CHECKS_MALFORMED) &&
         std::ranges::all_of(expectation.results,
                             [](const Result& result) { return product(result.sizes) == 0; });
}

bool Contract::may_refuse(const Case& call) const {
  const auto& dtypes = draw_options_.favoured_dtypes;
  const auto has_other_dtype = [&](const Tensor& tensor) {
    return !contains(dtypes, tensor.dtype);
  };
  const auto is_outside = [&](const Tensor& tensor) {
    if (tensor.rank() > declaration_.max_rank) return true;
    if (is_contiguous(tensor.order)) return false;
    return draw_options_.favours_contiguous ||
           (draw_options_.favours_channels_last && !is_channels_last(tensor.order));
  };
  return (!dtypes.empty() && any_data_tensor(call, has_other_dtype)) ||
         any_tensor(call, is_outside) ||
         std::ranges::any_of(restrictions_, [&](auto& each) { return each.covers(call); });
}

}  // namespace stridewise::suite

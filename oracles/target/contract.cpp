#include "oracles/target/contract.h"

#include "oracles/case/scanner.h"
#include "oracles/case/text.h"
#include "oracles/case/values.h"
#include "oracles/spec/facts.h"
#include "oracles/spec/overlap.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

// Whether the outs, taken whole, share bytes with another tensor.
bool capacities_overlap(const Case& call) {
  std::vector<Wide> bytes;
  for (const Tensor& out : call.outs()) bytes.push_back(out.capacity_bytes());
  return outs_overlap(call, bytes);
}

// Whether an out says more than which dtype is wanted.
bool is_about_outs(const Case& call, const Expectation& expectation) {
  const About subject = about(expectation.rule);
  const bool outs_choose_dtype =
      call.inputs().empty() || (call.spec->out_takes == any_dtype && !call.spec->computes);
  return subject == About::Out || subject == About::Result ||
         std::ranges::any_of(call.outs(), [&](const Tensor& out) {
           return !metadata_fault(out).empty() || (out.null && out.capacity() > 0) ||
                  (expectation.is_valid() && !outs_choose_dtype &&
                   out.dtype != result_dtype(call, expectation, &out - call.outs().data()));
         });
}

}  // namespace

Contract::Contract(Declaration declaration, const Registry& registry, bool is_part)
    : registry_(registry),
      declaration_(std::move(declaration)),
      spellings_(registry.specs().size()),
      manners_(registry.specs().size()),
      is_part_(is_part) {
  try {
    for (const std::string& name : declaration_.operators) {
      if (name.find("::") != std::string::npos && registry.find(name) == nullptr) continue;
      spellings_[registry.named(name).number] = name;
    }
    for (const auto& restriction : declaration_.restrictions) {
      add_restriction(Restriction::parse(restriction.operators, restriction.when, registry));
    }
    for (const auto& each : declaration_.leniencies)
      add_leniency(Leniency::parse(each.operators, each.allows, each.reason, registry));
  } catch (const InputError& error) {
    throw TargetError(concat("the target's declaration is wrong: ", error.what()));
  }
  for (const Spec& spec : registry.specs()) {
    if (supports(spec)) specs_.push_back(&spec);
  }
  draw_options_ = draw_options_for(declaration_);
  add_parts();
}

DrawOptions Contract::draw_options_for(const Declaration& declaration) const {
  DrawOptions options{
      .promises = declaration.promises,
      .favours_contiguous = declaration.dim_orders == STRIDEWISE_CONTIGUOUS_ONLY,
      .favours_channels_last = declaration.dim_orders == STRIDEWISE_CONTIGUOUS_OR_CHANNELS_LAST,
      .sizes_of_interest = {declaration.sizes_of_interest.begin(),
                            declaration.sizes_of_interest.end()},
      .shapes = declaration_.shapes,
      .may_refuse = [this](const Case& call) { return may_refuse(call); },
  };
  for (const DtypeFacts& entry : kDtypes) {
    if ((declaration.dtypes >> static_cast<int>(entry.dtype)) % 2 == 1) {
      options.favoured_dtypes.push_back(entry.dtype);
    }
  }
  return options;
}

void Contract::add_parts() {
  std::map<const Spec*, std::vector<Declaration>> by_operator;
  for (const Declaration& part : declaration_.parts) {
    parts_.push_back(std::make_unique<Contract>(part, registry_, true));
    for (const Spec* spec : parts_.back()->specs()) by_operator[spec].push_back(part);
  }
  for (auto& [spec, parts] : by_operator)
    options_of_parts_[spec] = draw_options_for(joined("", std::move(parts)));
}

const DrawOptions& Contract::draw_options(const Spec& spec) const {
  const auto own = options_of_parts_.find(&spec);
  return own == options_of_parts_.end() ? draw_options_ : own->second;
}

Pooled<size_t> Contract::variants_taking(const Case& call) const {
  Pooled<size_t> variants;
  for (size_t variant = 0; variant < declaration_.variants.size(); ++variant) {
    if (of_variant(variant).supports(*call.spec)) variants.push_back(variant);
  }
  if (!has_parts() || variants.size() == 1) return variants;
  const Expectation expectation = expect(call);
  std::erase_if(variants,
                [&](size_t variant) { return objection(call, expectation, variant).has_value(); });
  return variants;
}

void Contract::add_restriction(Restriction restriction) {
  for (const auto& part : parts_) part->add_restriction(restriction);
  restrictions_.push_back(std::move(restriction));
}

void Contract::add_leniency(Leniency leniency) {
  for (const auto& part : parts_) part->add_leniency(leniency);
  for (const Spec* spec : leniency.specs) leniency.loosen(manners_[spec->number]);
  leniencies_.push_back(std::move(leniency));
}

void Contract::lift_restrictions() {
  for (const auto& part : parts_) part->lift_restrictions();
  is_unrestricted_ = true;
}

bool Contract::must_reach(const Spec& spec, const Feature& feature) const {
  const DrawOptions& its = draw_options(spec);
  if (feature.reach == Feature::ByAnyCall && its.has(STRIDEWISE_VALID_CALLS_ONLY)) return false;
  if (feature.is_about_outs && its.has(STRIDEWISE_RETURNS_RESULTS)) return false;
  if (feature.needs_dtype ? !contains(its.dtypes(), *feature.needs_dtype) : its.shapes > 0)
    return false;
  return feature.holds && feature.reach != Feature::Optional &&
         (its.promises & feature.needs_promise) == feature.needs_promise;
}

std::optional<Objection> Contract::objection(const Case& call,
                                             const Expectation& expectation) const {
  if (!supports(*call.spec)) return Objection::Operator;
  if (has_parts()) {
    std::optional<Objection> last;
    for (const auto& part : parts_) {
      if (!part->supports(*call.spec)) continue;
      last = part->objection(call, expectation);
      if (!last) break;
    }
    return last;
  }
  if (expectation.rule == kNoMeaning) return Objection::NoMeaning;
  if (promises(STRIDEWISE_VALID_CALLS_ONLY) && expectation.verdict != Verdict::Accept)
    return Objection::Invalid;
  const auto is_malformed = [](const Tensor& tensor) {
    return !metadata_fault(tensor).empty() || (tensor.null && tensor.capacity() > 0);
  };
  if (!promises(STRIDEWISE_CHECKS_MALFORMED) && any_tensor(call, is_malformed))
    return Objection::Malformed;
  const bool outs_meet = has_placed_out(call) && capacities_overlap(call);
  if (!promises(STRIDEWISE_CHECKS_OVERLAP) &&
      (outs_meet || (expectation.rule == kSelfOverlap && !expectation.is_valid()))) {
    return Objection::Overlap;
  }
  if (!promises(STRIDEWISE_TAKES_MISALIGNED) && is_misaligned(call)) return Objection::Misaligned;
  if (has_view(call)) {
    if (!promises(STRIDEWISE_TAKES_STRIDES)) return Objection::View;
    // An out may lie between the elements of a view, and so may those of another large view.
    const bool is_unsure =
        expectation.rule == kSelfOverlap && !expectation.is_valid() &&
        any_tensor(call, [](const Tensor& t) { return 2 * t.numel() > kMostListedElements; });
    if (call.spec->reads_storage || outs_meet || is_unsure) return Objection::Storage;
  }
  if (!promises(STRIDEWISE_TAKES_ANY_BOOL) && any_tensor(call, has_other_trues))
    return Objection::OtherTrue;
  if (promises(STRIDEWISE_RETURNS_RESULTS) && is_about_outs(call, expectation))
    return Objection::Outs;
  // A result with elements has no room in any out, so 64-bit sizes excuse only an empty one.
  const bool past_int32 =
      expectation.rule == kResultSizeLimit || expectation.rule == kResultStrideLimit;
  const auto is_empty = [](const Result& result) { return product(result.sizes) == 0; };
  if (promises(STRIDEWISE_WIDE_SIZES) &&
      (expectation.rule == kTensorLimit ||
       (past_int32 && std::ranges::any_of(expectation.results, is_empty)))) {
    return Objection::WideSizes;
  }
  if ((promises(STRIDEWISE_VALID_CALLS_ONLY) || (is_part_ && expectation.is_valid())) &&
      may_refuse(call))
    return Objection::OutsideLimits;
  return std::nullopt;
}

// The strides of an empty tensor address nothing, and PyTorch accepts such a call. Only a target
// that refuses malformed tensors is bound not to make one.
bool Contract::may_accept(const Expectation& expectation) const {
  return expectation.rule == kResultStrideLimit && !promises(STRIDEWISE_CHECKS_MALFORMED) &&
         std::ranges::all_of(expectation.results,
                             [](const Result& result) { return product(result.sizes) == 0; });
}

void Contract::lift_restrictions_on(const Case& call) {
  if (has_parts()) return;  // a kernel of its own is no runtime, and need not take all
  for (size_t number = 0; number < restriction_count(); ++number) {
    if (is_covered_by(number, call) && !contains(lifted_, std::pair(call.spec, number)))
      lifted_.emplace_back(call.spec, number);
  }
}

bool Contract::may_refuse(const Case& call) const {
  if (has_parts()) {
    return std::ranges::all_of(parts_, [&](const auto& part) {
      return !part->supports(*call.spec) || part->may_refuse(call);
    });
  }
  for (size_t number = 0; number < restriction_count() && !is_unrestricted_; ++number) {
    if (is_covered_by(number, call) && !contains(lifted_, std::pair(call.spec, number)))
      return true;
  }
  return false;
}

bool Contract::must_take(const Case& call) const {
  if ((lifted_.empty() && !is_unrestricted_) || may_refuse(call)) return false;
  for (size_t number = 0; number < restriction_count(); ++number) {
    if (is_covered_by(number, call)) return true;
  }
  return false;
}

// The dtypes of a part are those of its inputs, if it has any.
bool Contract::has_other_dtypes(const Case& call) const {
  const auto& dtypes = draw_options_.favoured_dtypes;
  const Tensor* end =
      call.tensors.data() +
      (is_part_ && !call.inputs().empty() ? call.input_count() : std::ssize(call.tensors));
  return !dtypes.empty() && any_data_tensor(call, [&](const Tensor& tensor) {
    return &tensor < end && (!contains(dtypes, tensor.dtype) ||
                             (!declaration_.mixes_dtypes && tensor.dtype != dtype_of(call)));
  });
}

bool Contract::is_covered_by(size_t restriction, const Case& call) const {
  if (restriction >= kGeneralRestrictions)
    return restrictions_[restriction - kGeneralRestrictions].covers(call);
  const auto is_outside = [&](const Tensor& tensor) {
    if (is_contiguous(tensor.order)) return false;
    return draw_options_.favours_contiguous ||
           (draw_options_.favours_channels_last && !is_channels_last(tensor.order));
  };
  // The layout of an out is nothing to a target that returns its results.
  const auto laid_out =
      promises(STRIDEWISE_RETURNS_RESULTS) ? call.inputs() : std::span(call.tensors);
  if (restriction == 0) return has_other_dtypes(call);
  if (restriction == 1)
    return any_tensor(call, [&](const Tensor& t) { return t.rank() > declaration_.max_rank; });
  return std::ranges::any_of(laid_out, is_outside);
}

}  // namespace stridewise::suite

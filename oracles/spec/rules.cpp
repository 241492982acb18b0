#include "oracles/spec/rules.h"

#include "oracles/spec/spec.h"

namespace stridewise::suite {

bool is_listed_by(const SharedRule& rule, const Spec& spec) {
  return contains(spec.also_breaks, rule.name);
}

// A stride passes int32 only as the product of two sizes, with a third dimension outside them.
bool has_three_dims(const SharedRule& /*rule*/, const Spec& spec) { return spec.ranks.max >= 3; }

bool has_list_of_outs(const SharedRule& /*rule*/, const Spec& spec) {
  return spec.schema.out_is_list;
}

bool restricts_out_dtype(const SharedRule& /*rule*/, const Spec& spec) {
  return spec.out_takes != any_dtype && !spec.may_convert_to_outs;
}

bool has_input(const SharedRule& /*rule*/, const Spec& spec) {
  return std::ranges::any_of(spec.schema.parameters, is_tensor, &Parameter::role);
}

const SharedRule* shared_rule(std::string_view name) {
  const auto* found = std::ranges::find(kSharedRules, name, &Rule::name);
  return found == std::end(kSharedRules) ? nullptr : *found;
}

About about(std::string_view rule) {
  const SharedRule* shared = shared_rule(rule);
  return shared == nullptr ? About::Own : shared->about;
}

bool is_about_operands(std::string_view rule) {
  const About subject = about(rule);
  return subject != About::Own && subject != About::Result;
}

bool is_held_to(std::string_view rule, uint32_t promises) {
  if ((promises & STRIDEWISE_VALID_CALLS_ONLY) != 0) return false;
  const SharedRule* shared = shared_rule(rule);
  if (shared == nullptr) return true;
  const bool needs_outs = shared->about == About::Out || shared->about == About::Result;
  if (needs_outs && (promises & STRIDEWISE_RETURNS_RESULTS) != 0) return false;
  if (shared == &kResultStrideLimit && (promises & STRIDEWISE_WIDE_SIZES) != 0) return false;
  return (promises & shared->needs_promise) == shared->needs_promise;
}

std::vector<Rule> list_rules(const Spec& spec) {
  std::vector<Rule> rules = spec.rules;
  for (const SharedRule* rule : kSharedRules) {
    const bool suits =
        rule->about == About::Tensor || (rule->about == About::Self) == spec.schema.is_in_place;
    if (suits && !contains(spec.lacks, rule->name) &&
        (rule->applies == nullptr || rule->applies(*rule, spec)))
      rules.push_back(*rule);
  }
  return rules;
}

std::string_view demand_of(const Spec& spec, std::string_view rule) {
  const auto own = std::ranges::find(spec.rules, rule, &Rule::name);
  if (own != spec.rules.end()) return own->demand;
  if (rule == kNoMeaning) return kNoMeaning.demand;
  const SharedRule* shared = shared_rule(rule);
  return shared != nullptr ? shared->demand : "PyTorch both accepts and refuses such calls";
}

}  // namespace stridewise::suite

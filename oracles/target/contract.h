// What may be asked of a target, and what it may refuse.
#pragma once

#include <memory>

#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/spec/leniency.h"
#include "oracles/spec/predicate.h"
#include "oracles/target/declaration.h"

namespace stridewise::suite {

// Why a case may be no fair test of a target.
enum class Objection {
  Operator,
  Malformed,
  Overlap,
  Misaligned,
  WideSizes,
  View,
  Storage,
  OtherTrue,
  Invalid,
  OutsideLimits,
  Outs,
  NoMeaning
};
inline constexpr std::array<std::string_view, 12> kObjections{
    "the target does not declare the operator",
    "the target does not promise STRIDEWISE_CHECKS_MALFORMED",
    "the target does not promise STRIDEWISE_CHECKS_OVERLAP",
    "the target does not promise STRIDEWISE_TAKES_MISALIGNED",
    "the target declares STRIDEWISE_WIDE_SIZES",
    "the target does not promise STRIDEWISE_TAKES_STRIDES",
    "the call has no one meaning, since an input is a view",
    "the target does not promise STRIDEWISE_TAKES_ANY_BOOL",
    "the target takes valid calls only",
    "the target takes only calls within its declared limits",
    "the target returns its results, and the case is about outs",
    "the suite has no bound for such a call"};

class Contract {
 public:
  // Throws TargetError for an unknown operator or a restriction that cannot be read. A name with a
  // namespace is a runtime's own, which may have operators that have no spec.
  Contract(Declaration declaration, const Registry& registry, bool is_part = false);
  Contract(const Contract&) = delete;  // its draw options point back to it
  Contract& operator=(const Contract&) = delete;

  void add_restriction(Restriction restriction);
  void add_leniency(Leniency leniency);

  // It must then take the call, and any other of that operator that breaks no further restriction.
  void lift_restrictions_on(const Case& call);

  // It must then take every valid call.
  void lift_restrictions();

  const std::vector<Leniency>& leniencies() const { return leniencies_; }

  // How its kernel of an operator may compute.
  const Manner& manner_of(const Spec& spec) const { return manners_[spec.number]; }

  const Registry& registry() const { return registry_; }
  const Declaration& declaration() const { return declaration_; }
  const DrawOptions& draw_options() const { return draw_options_; }
  const DrawOptions& draw_options(const Spec& spec) const;

  // What holds for one variant. Only a target with parts has other terms for each.
  bool has_parts() const { return !parts_.empty(); }
  const Contract& of_variant(size_t variant) const {
    return has_parts() ? *parts_[variant] : *this;
  }

  // Those to which a call that is a fair test of the target may be sent.
  Pooled<size_t> variants_taking(const Case& call) const;

  // The operators that it declares, in the order of the registry.
  const std::vector<const Spec*>& specs() const { return specs_; }
  bool supports(const Spec& spec) const { return !spelling_of(spec).empty(); }

  // What its declaration calls an operator.
  const std::string& spelling_of(const Spec& spec) const { return spellings_[spec.number]; }

  // Whether it made all of these promises of target.h.
  bool promises(uint32_t flags) const { return (declaration_.promises & flags) == flags; }

  // Whether calls that break `rule` are a fair test of it.
  bool is_held_to(const Spec& spec, std::string_view rule) const {
    return suite::is_held_to(rule, draw_options(spec).promises);
  }

  // Whether a full gate on it must reach the feature.
  bool must_reach(const Spec& spec, const Feature& feature) const;

  // Nothing if the call is a fair test of it.
  std::optional<Objection> objection(const Case& call, const Expectation& expectation) const;
  std::optional<Objection> objection(const Case& call, const Expectation& expectation,
                                     std::optional<size_t> variant) const {
    return (variant ? of_variant(*variant) : *this).objection(call, expectation);
  }

  // Whether a restriction permits it to refuse this valid call.
  bool may_refuse(const Case& call) const;

  // Whether only lifted restrictions cover this valid call, so that to call it unsupported is to
  // refuse it.
  bool must_take(const Case& call) const;

  // Whether it may accept this invalid call, and give the right result.
  bool may_accept(const Expectation& expectation) const;

 private:
  // The restrictions are numbered: those on dtypes, rank and dim orders, and then the listed ones.
  static constexpr size_t kGeneralRestrictions = 3;
  size_t restriction_count() const { return kGeneralRestrictions + restrictions_.size(); }
  bool is_covered_by(size_t restriction, const Case& call) const;
  bool has_other_dtypes(const Case& call) const;
  DrawOptions draw_options_for(const Declaration& declaration) const;
  void add_parts();

  const Registry& registry_;
  Declaration declaration_;
  std::vector<std::string> spellings_;  // by the number of a spec
  std::vector<const Spec*> specs_;
  std::vector<Restriction> restrictions_;
  std::vector<std::pair<const Spec*, size_t>> lifted_;
  bool is_unrestricted_ = false;
  std::vector<Leniency> leniencies_;
  std::vector<Manner> manners_;  // by the number of a spec
  DrawOptions draw_options_;
  bool is_part_;
  std::vector<std::unique_ptr<Contract>> parts_;
  std::map<const Spec*, DrawOptions> options_of_parts_;
};

}  // namespace stridewise::suite

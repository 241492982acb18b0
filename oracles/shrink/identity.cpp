#include "oracles/shrink/identity.h"

#include "oracles/case/text.h"
#include "oracles/expect/shared_rules.h"

namespace stridewise::suite {
namespace {

// By Kind. These are part of the identities that baselines store.
constexpr std::string_view kHeadlines[] = {
    "wrong values",         "wrong shape", "accepts an invalid call",
    "refuses a valid call", "side effect", "stray memory access",
    "undefined behavior",   "crash",       "does not finish"};

}  // namespace

Profile Profile::of(const Case& call, const Expectation& expectation) {
  return {call.spec, expectation.is_valid() ? "" : expectation.rule, Traits::of(call, expectation)};
}

Profile Profile::of(const Case& call) { return of(call, expect(call)); }

Identity::Identity(const FailingCase& minimal)
    : profile_(Profile::of(minimal.call)),
      form_(profile_.traits.has(Trait::Huge) ? Form::Extreme
            : profile_.rule.empty()          ? Form::ValidCall
                                             : Form::BrokenRule),
      failure_(minimal.failure),
      title_(concat(profile_.spec->name, ": ")) {
  if (form_ == Form::Extreme) {
    title_ += "mishandles extreme integers";
  } else if (form_ == Form::BrokenRule) {
    title_ += concat("mishandles a call that breaks ", profile_.rule);
  } else {
    title_ += concat(kHeadlines[static_cast<size_t>(failure_.family)],
                     is_traitless() ? "" : " when ", profile_.traits.describe(*profile_.spec));
  }
}

bool Identity::covers(const Profile& profile) const {
  if (profile.spec != profile_.spec) return false;
  if (form_ == Form::Extreme) return profile.traits.has(Trait::Huge);
  if (form_ == Form::BrokenRule) return profile.rule == profile_.rule;
  // A kernel may die of a valid call's bug before it comes to the check that an invalid call fails.
  return (profile.rule.empty() || is_fatal(failure_.family)) &&
         profile.traits.includes(profile_.traits);
}

bool Identity::explains(const Profile& profile, const Failure& failure) const {
  if (!covers(profile)) return false;
  if (has_many_symptoms()) return true;
  if (failure.family != failure_.family) return false;
  if (!profile.rule.empty() && !is_fatal(failure.kind)) return false;
  if (!is_traitless()) return true;
  // Compilers merge a function's aborts into one, so the place decides only where it must.
  return (failure.costly || !profile.rule.empty()) && failure.has_site_of(failure_);
}

}  // namespace stridewise::suite

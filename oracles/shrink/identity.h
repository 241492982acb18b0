// Which bug a failure belongs to, in terms that stay the same from seed to seed.
#pragma once

#include "oracles/shrink/shrink.h"
#include "oracles/shrink/traits.h"

namespace stridewise::suite {

// All that grouping needs to know of a case.
struct Profile {
  const Spec* spec = nullptr;
  std::string_view rule;  // empty for a valid call
  Traits traits;

  static Profile of(const Case& call, const Expectation& expectation);
  static Profile of(const Case& call);
};

// A valid call is identified by its kind of failure and its traits; an invalid call by its rule,
// whatever the symptom; and either by its operator alone if it needs a huge integer, since one
// overflow shows in many ways.
class Identity {
 public:
  // `minimal` must be shrunk.
  explicit Identity(const FailingCase& minimal);

  // Such as "permute_copy: wrong values when a tensor is channels-last".
  const std::string& title() const { return title_; }

  // Whether a failure is this bug, with no need to shrink it. A valid call's bug with no traits
  // could be any bug at all, so it explains only a fatal failure at the same place, and only one
  // that costs a restart or is of an invalid call.
  bool explains(const Profile& profile, const Failure& failure) const;

  // Whether such a case could fail by this bug.
  bool covers(const Profile& profile) const;

  // Whether its failures may be of any kind.
  bool has_many_symptoms() const { return form_ != Form::ValidCall; }

  bool is_traitless() const { return form_ == Form::ValidCall && profile_.traits.none(); }

 private:
  enum class Form { ValidCall, BrokenRule, Extreme };

  Profile profile_;
  Form form_;
  Failure failure_;
  std::string title_;
};

}  // namespace stridewise::suite

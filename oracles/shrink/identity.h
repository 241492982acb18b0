// Which failures are the same symptom as one that has been shrunk and measured.
#pragma once

#include "oracles/shrink/extent.h"
#include "oracles/shrink/shrink.h"
#include "oracles/spec/features.h"

namespace stridewise::suite {

// All that telling bugs apart needs to know of a case.
struct Profile {
  const Spec* spec = nullptr;
  std::string_view rule;  // empty for a valid call
  Traits traits;
  DtypeSet dtype;         // of its first tensor
  DtypeSet other_dtypes;  // those of its data tensors that differ from that
  int64_t rank = 1;       // rank 0 counts as 1, since it is a trait
  int64_t volume = 1;     // of its largest tensor or result, where a size of 0 counts as 1
  bool reorders_input =
      false;  // which side is not contiguous: kernels read and write by different code
  bool reorders_out = false;

  static Profile of(const Case& call, const Expectation& expectation);
  static Profile of(const Case& call, const Expectation& expectation, Traits traits);
  static Profile of(const Case& call);

  bool is_valid() const { return rule.empty(); }

  // The traits that can set a bug apart. Its extent says more of dtypes than a trait can, and the
  // out of an invalid call has no right size.
  Traits telling_traits() const;
};

// A symptom stands for the failures that are like its own, on calls that break the same rule or
// none, have all its traits, and lie in its extent. An overflow has minimal cases of many rules and
// shapes, so there it matters only which integers are extreme, and whether the call is valid.
class Identity {
 public:
  Identity(const FailingCase& minimal, Extent extent);

  const Profile& profile() const { return profile_; }
  const Extent& extent() const { return extent_; }

  // Whether such a call could fail by this bug, in some variant.
  bool covers(const Profile& profile) const;
  bool covers(const Profile& profile, const Failure& failure, std::string_view variant) const;

  // A valid call's bug that needs no trait has only its size to go by: it covers no call that is
  // smaller than its minimal one. A failure that it does cover may yet be another bug, and only
  // shrinking can tell.
  bool is_vague() const { return profile_.is_valid() && needs_.none(); }

  // Whether a shrunk call that it covers is as plain and about as small as its own.
  bool resembles(const Profile& minimal) const;

  // The same, made to cover also this failure and those like it.
  Identity stretched_to(const Profile& profile, const Failure& failure,
                        std::string_view variant) const;

  // One that covers every call of that rule which fails like this.
  static Identity of_all_like(const FailingCase& seen);

 private:
  bool is_overflow() const { return profile_.traits.has(Trait::Extreme); }
  bool may_precede_checks() const;
  bool covers_shape(const Profile& profile) const;
  bool covers_dtypes(const Profile& profile) const;

  Profile profile_;
  Traits needs_;
  Extent extent_;
  Failure failure_;
};

}  // namespace stridewise::suite

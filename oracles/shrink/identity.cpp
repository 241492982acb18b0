#include "oracles/shrink/identity.h"

#include <bit>

#include "oracles/shrink/dimensions.h"
#include "oracles/spec/facts.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

// Up to this volume the shrinker is exact. Beyond, it may end somewhat above a bug's threshold.
constexpr int64_t kSmallVolume = 8;

// A minimal case that is so many times larger than another needs its size for a bug of its own.
constexpr int64_t kFarLarger = 4;

// A loop over the sizes of an empty tensor passes the time limit somewhat before they are extreme.
Traits needs_of(const Profile& profile, const Failure& failure) {
  if (!profile.traits.has(Trait::Extreme)) return profile.telling_traits();
  const bool is_idle_loop = failure.family == Kind::Timeout && profile.traits.has(Trait::Empty);
  return profile.traits.large().with(is_idle_loop ? Trait::Empty : Trait::Extreme);
}

}  // namespace

Profile Profile::of(const Case& call, const Expectation& expectation) {
  return of(call, expectation, Traits::of(call, expectation));
}

Profile Profile::of(const Case& call, const Expectation& expectation, Traits traits) {
  Profile profile{.spec = call.spec,
                  .rule = expectation.is_valid() ? "" : expectation.rule,
                  .traits = traits,
                  .rank = std::max<int64_t>(leading_rank(call), 1),
                  .volume = wrapped(std::min<Wide>(volume_of(call, expectation), kExtreme))};
  for (int64_t number = 0; number < std::ssize(call.tensors); ++number) {
    const Dtype dtype = call.tensors[number].dtype;
    (number < call.input_count() ? profile.reorders_input : profile.reorders_out) |=
        !is_contiguous(call.tensors[number].order);
    if (number == lead_of(call)) profile.dtype.add(dtype);
    if (is_of_other_dtype(call, number)) profile.other_dtypes.add(dtype);
  }
  return profile;
}

Profile Profile::of(const Case& call) { return of(call, expect(call)); }

Traits Profile::telling_traits() const {
  const Traits rest = traits.without(Trait::OtherDtype);
  return is_valid() ? rest : rest.without(Trait::Resized);
}

Identity::Identity(const FailingCase& minimal, Extent extent)
    : profile_(Profile::of(minimal.call)),
      needs_(needs_of(profile_, minimal.failure)),
      extent_(std::move(extent)),
      failure_(minimal.failure) {}

// A kernel may die of a valid call's bug before it comes to the check that an invalid call fails.
// If the bug covers nearly every call, that would hide too much, and the shrinker has to show it.
bool Identity::may_precede_checks() const {
  return profile_.is_valid() && failure_.may_precede_checks() &&
         (!is_vague() || extent_.max_rank < kMaxRank);
}

bool Identity::covers_dtypes(const Profile& profile) const {
  if (!profile_.traits.has(Trait::MixedDtypes))
    return extent_.dtypes.meets(profile.dtype | profile.other_dtypes);
  // Among three dtypes or more, any two may be the pair that fails.
  const bool is_pair = std::has_single_bit(profile.other_dtypes.bits());
  const DtypeSet all = profile.dtype | profile.other_dtypes;
  return !profile.other_dtypes.empty() && extent_.dtypes.meets(is_pair ? profile.dtype : all) &&
         extent_.mixed_with.meets(is_pair ? profile.other_dtypes : all);
}

bool Identity::covers_shape(const Profile& profile) const {
  if ((profile_.reorders_input && !profile.reorders_input) ||
      (profile_.reorders_out && !profile.reorders_out) ||
      std::min(profile.rank, kMaxRank) > extent_.max_rank) {
    return false;
  }
  if (!needs_.none()) return true;
  const int64_t least = profile_.volume <= kSmallVolume ? profile_.volume : profile_.volume / 2;
  return profile.rank >= profile_.rank && (!profile_.is_valid() || profile.volume >= least);
}

bool Identity::covers(const Profile& profile) const {
  const bool shares_rule = is_overflow() ? profile.is_valid() == profile_.is_valid()
                                         : profile.rule == profile_.rule || may_precede_checks();
  return profile.spec == profile_.spec && shares_rule && profile.traits.includes(needs_) &&
         covers_dtypes(profile) && (is_overflow() || covers_shape(profile));
}

bool Identity::covers(const Profile& profile, const Failure& failure,
                      std::string_view variant) const {
  return (profile.is_valid() == profile_.is_valid() || failure.may_precede_checks()) &&
         failure.is_like(failure_) && extent_.has_variant(variant) && covers(profile);
}

bool Identity::resembles(const Profile& minimal) const {
  return !is_vague() || !minimal.is_valid() ||
         (minimal.telling_traits().none() &&
          minimal.volume <= std::max(2 * kSmallVolume, kFarLarger * profile_.volume));
}

Identity Identity::stretched_to(const Profile& profile, const Failure& failure,
                                std::string_view variant) const {
  Identity wider = *this;
  wider.profile_.rule = profile.rule;
  wider.profile_.rank = std::min(profile_.rank, profile.rank);
  wider.profile_.volume = std::min(profile_.volume, profile.volume);
  wider.profile_.traits = profile_.traits.shared_with(profile.traits);
  wider.profile_.reorders_input &= profile.reorders_input;
  wider.profile_.reorders_out &= profile.reorders_out;
  wider.needs_ = needs_.shared_with(profile.traits);
  wider.extent_.dtypes = extent_.dtypes | profile.dtype | profile.other_dtypes;
  wider.extent_.mixed_with = extent_.mixed_with | profile.other_dtypes;
  wider.extent_.max_rank = std::max(extent_.max_rank, profile.rank);
  if (!extent_.has_variant(variant)) wider.extent_.variants.emplace_back(variant);
  wider.failure_ = failure;
  return wider;
}

Identity Identity::of_all_like(const FailingCase& seen) {
  Identity widest(seen, {.dtypes = DtypeSet::all()});
  widest.extent_.dtypes.add(DtypeSet::kUnknown);
  widest.needs_ = widest.profile_.traits = {};
  widest.profile_.rank = widest.profile_.volume = 1;
  widest.profile_.reorders_input = widest.profile_.reorders_out = false;
  return widest;
}

}  // namespace stridewise::suite

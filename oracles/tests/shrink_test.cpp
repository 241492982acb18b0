// How well the shrinker does, on every operator, against faults that a predicate stands for.
#include "oracles/shrink/shrink.h"

#include <gtest/gtest.h>

#include "oracles/case/print.h"
#include "oracles/draw/generate.h"
#include "oracles/shrink/identity.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/specs/table.h"
#include "oracles/tests/built_in.h"

namespace stridewise::suite {
namespace {

constexpr Wide kFewElements = 8;
constexpr uint64_t kStartsPerOperator = 6;
constexpr uint64_t kDrawsSearched = 150;

using Fault = std::function<bool(const Case&)>;

FailingCase shrunk_under(const Fault& fault, const Case& start, Kind kind = Kind::WrongValues) {
  return shrink({start, {kind}}, [&](const Case& call) {
    return fault(call) ? std::optional(Failure{kind}) : std::nullopt;
  });
}

Case case_from(std::string_view text) { return with_default_outs(parse_case(text)); }

Case valid_draw(const Spec& spec, uint64_t seed) {
  SeededChoices choices(seed);
  return draw_valid(spec, choices);
}

bool has_few_elements(const Case& call) {
  return std::ranges::all_of(call.inputs(),
                             [](const Tensor& input) { return input.numel() <= kFewElements; });
}

// The trait, and those that a case with it cannot be without.
std::vector<Trait> with_implied(Trait trait) {
  if (trait == Trait::MixedDtypes) return {trait, Trait::OtherDtype};
  if (trait == Trait::ChannelsLast) return {Trait::Reordered, trait};
  if (trait == Trait::Expanded) return {trait, Trait::Strided};
  if (trait == Trait::Null) return {trait, Trait::Empty};
  return {trait};
}

// Without those of every call of an operator whose result is never of its data's dtype, or that
// always has a tensor of rank 0.
std::vector<Trait> avoidable_traits(const Case& call) {
  TapeChoices plainest;
  Traits traits = Profile::of(call).traits;
  if (call.spec->ranks.max == 0 || call.schema->name == "fill.Tensor")
    traits = traits.without(Trait::RankZero);
  const Case plain = draw_valid(*call.spec, plainest);
  const bool converts = !plain.outs().empty() && !call.spec->has_dtype(plain.outs()[0].dtype) &&
                        Profile::of(plain).traits.has(Trait::MixedDtypes);
  return (converts ? traits.without(Trait::MixedDtypes).without(Trait::OtherDtype) : traits).list();
}

TEST(Shrink, AFaultThatAlwaysFiresEndsWithNoTraitsAndFewElements) {
  for (const Spec& spec : built_in().specs()) {
    for (uint64_t seed = 0; seed < (spec.computes ? 2 : kStartsPerOperator); ++seed) {
      const Case start = valid_draw(spec, seed);
      if (!expect(start).is_valid()) continue;
      const Case end = shrunk_under([](const Case&) { return true; }, start).call;
      const Profile profile = Profile::of(end);
      // A clamp must be given one of its bounds.
      EXPECT_TRUE(profile.rule.empty() &&
                  avoidable_traits(end).size() == (spec.schema.base == "clamp" ? 1 : 0) &&
                  has_few_elements(end))
          << to_text(start) << "\n ended as " << to_text(end);
    }
  }
}

TEST(Shrink, AFaultThatNeedsOneTraitKeepsExactlyThatTrait) {
  for (const Spec& spec : built_in().specs()) {
    std::vector<Trait> tried;
    for (uint64_t seed = 0; seed < kDrawsSearched; ++seed) {
      const Case start = valid_draw(spec, seed);
      const Profile profile = Profile::of(start);
      for (const Trait trait : profile.traits.list()) {
        // Huge integers come in pairs, such as a size and a position in it.
        const bool is_huge = trait == Trait::Extreme || profile.traits.large().has(trait);
        if (!profile.rule.empty() || is_huge || contains(tried, trait)) continue;
        tried.push_back(trait);
        const auto fault = [=](const Case& call) { return Profile::of(call).traits.has(trait); };
        const Case end = shrunk_under(fault, start).call;
        // Many operators have options that some traits need, as a shared storage needs a weight.
        const std::vector<Trait> left = avoidable_traits(end);
        const bool is_least = !has_own_harness(spec) ? left.size() <= with_implied(trait).size() + 2
                                                     : left == with_implied(trait);
        EXPECT_TRUE(is_least && has_few_elements(end))
            << "trait " << static_cast<int>(trait) << " of " << to_text(start) << "\n ended as "
            << to_text(end);
      }
    }
    EXPECT_GE(tried.size(), spec.ranks.max == 0 ? 3U : 4U) << spec.schema.name;
  }
}

TEST(Shrink, AnInvalidCallKeepsItsRule) {
  for (const Spec& spec : built_in().specs()) {
    for (const Rule& rule : spec.all_rules) {
      // The shared rules are the same code for every operator, so each takes a part of them.
      const auto place = static_cast<size_t>(&rule - spec.all_rules.data());
      if (place >= spec.rules.size() && (place + spec.number) % 6 != 0) continue;
      std::optional<Case> start;
      for (uint64_t seed = 0; seed < kDrawsSearched && !start; ++seed) {
        SeededChoices choices(seed);
        Case drawn = draw_breaking(spec, rule.name, choices);
        if (Profile::of(drawn).rule == rule.name) start = std::move(drawn);
      }
      ASSERT_TRUE(start) << spec.schema.name << " " << rule.name;
      const Case end =
          shrunk_under([](const Case&) { return true; }, *start, Kind::AcceptedInvalid).call;
      const Profile profile = Profile::of(end);
      // Only the limits take a huge integer to break.
      EXPECT_TRUE(profile.rule == rule.name && has_few_elements(end) &&
                  (rule.name.ends_with("limit") || profile.traits.large().none()))
          << rule.name << " of " << to_text(*start) << "\n ended as " << to_text(end);
    }
  }
}

TEST(Shrink, AValidCallDoesNotSlideIntoAFailureOfAnotherKind) {
  const auto probe = [](const Case& call) {
    return Failure{call.tensors[0].numel() >= 5 ? Kind::WrongValues : Kind::Crash};
  };
  const FailingCase end =
      shrink({case_from("flip self=int8[4,9] dims=[-1]"), {Kind::WrongValues}}, probe);
  EXPECT_EQ(end.failure.kind, Kind::WrongValues);
  EXPECT_EQ(end.call.tensors[0].sizes, Ints{5});
}

TEST(Shrink, ACallThatIsSlowByItsSizesStaysAsSlow) {
  const auto is_slow = [](const Case& call) {
    return std::ranges::any_of(call.tensors[0].sizes, [](int64_t size) { return size > 100'000; });
  };
  const Case start = case_from("flip self=int8[2000000000,1,0] dims=[-1]");
  EXPECT_TRUE(
      contains(shrunk_under(is_slow, start, Kind::Timeout).call.tensors[0].sizes, 2000000000));
  EXPECT_FALSE(contains(shrunk_under(is_slow, start).call.tensors[0].sizes, 2000000000));
}

TEST(Shrink, AProductThatWrapsEndsWithFewElements) {
  const auto wraps_to_the_out = [](const Case& call) {
    const Ints& repeats = call.ints("repeats");
    return repeats.size() == 1 &&
           wrapped(call.tensors[0].numel() * repeats[0]) == call.outs()[0].numel();
  };
  for (const char* start : {"repeat self=int8[384] repeats=[144115188075855872] out=int8[0]",
                            "repeat self=int8[65536] repeats=[281474976710657] out=int8[65536]"}) {
    const Case end = shrunk_under(wraps_to_the_out, case_from(start), Kind::AcceptedInvalid).call;
    EXPECT_TRUE(has_few_elements(end)) << to_text(end);
  }
}

TEST(Shrink, ACallDoesNotSlideIntoAFailureAtAnotherPlace) {
  const auto probe = [](const Case& call) {
    return Failure{.site = {call.tensors[0].numel() >= 5 ? "a.c:1" : "a.c:2"}};
  };
  const Case start = case_from("flip self=int8[4,9] dims=[-1]");
  EXPECT_EQ(shrink({start, probe(start)}, probe).call.tensors[0].sizes, Ints{5});
}

}  // namespace
}  // namespace stridewise::suite

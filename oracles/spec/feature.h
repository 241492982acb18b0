// One thing that may be true of a case. Reach, shrinking, titles, restrictions and baselines all
// speak in these.
#pragma once

#include <bitset>
#include <functional>

#include "oracles/case/case.h"

namespace stridewise::suite {

struct Expectation;

// The features by which one bug is told from another. They come first among an operator's, at these
// positions. A trait belongs to the case, whichever operand carries it: identities built from the
// traits of each operand differ from seed to seed.
enum class Trait {
  Extreme,
  LargeSize,
  Adjacent,
  Offset,
  Resized,
  Contents,
  Shared,
  Start,
  Expanded,
  Strided,
  MixedDtypes,
  OtherDtype,
  OtherIndexDtype,
  Reordered,
  ChannelsLast,
  Null,
  Empty,
  RankLimit,
  RankZero,
  Broadcast,
  Argument,  // plus its position: an integer is negative, a flag true, or an option given
  LargeArgument = Argument + kMaxParameters,  // plus its position
};

constexpr size_t kMaxTraits = 64;
static_assert(static_cast<size_t>(Trait::LargeArgument) + kMaxParameters <= kMaxTraits);

// An operator has some 70 features besides its traits, and up to 2 for each parameter.
constexpr size_t kMaxFeatures = 176;
using FeatureSet = std::bitset<kMaxFeatures>;

struct Feature {
  // Whether a full gate must reach it. Most say little unless a valid call does.
  enum Reach { Optional, ByValidCall, ByAnyCall };

  std::string name;
  std::function<bool(const Case&, const Expectation&)> holds;  // empty for a place that is unused
  Reach reach = ByValidCall;
  uint32_t needs_promise = 0;  // only a target with this promise of target.h is sent such cases
  bool is_about_outs = false;
  std::optional<Dtype> needs_dtype;  // only a target that declares it must reach the feature
  std::string phrase;                // of a trait, for the titles and the ids of findings
};

}  // namespace stridewise::suite

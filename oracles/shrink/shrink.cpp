#include "oracles/shrink/shrink.h"
#include "oracles/judge/wrong_number.h"

#include <bit>
#include <tuple>
#include <unordered_set>

#include "oracles/case/print.h"
#include "oracles/draw/draw_outs.h"
#include "oracles/draw/generate.h"
#include "oracles/shrink/dimensions.h"
#include "oracles/shrink/edits.h"
#include "oracles/shrink/numbers.h"
#include "oracles/shrink/refit.h"
#include "oracles/spec/facts.h"
#include "oracles/spec/inputs.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

constexpr int kMaxProbes = 4000;

// No machine runs a loop of so many steps within a time limit.
constexpr Wide kEndlessVolume = Wide{1} << 40;

constexpr uint64_t kPlainDrawsTried = 200;

// Repairs take time that grows with the cube of this count, so a case with more sizes and list
// entries is first made smaller without them.
constexpr int64_t kFewDimensions = 16;

// Compared in this order. Each step lowers it, or else the text, so that the search ends.
struct Weight {
  bool invalid;
  int traits;
  int64_t dimensions = 0;
  Wide input_sizes = 0;
  int64_t fills = 0;
  Wide integers = 0;
  Wide out_sizes = 0;
  int64_t dtypes = 0;
  int64_t exponents = 0;

  bool operator<(const Weight& other) const {
    const auto key = [](const Weight& w) {
      return std::tie(w.invalid, w.traits, w.dimensions, w.input_sizes, w.fills, w.integers,
                      w.out_sizes, w.dtypes, w.exponents);
    };
    return key(*this) < key(other);
  }
};

// A wrong number is plainest beside the values that it came from. Any other failure is with none.
int64_t weigh_contents(const Tensor& input, bool wants_values) {
  if (wants_values) return input.values.empty() ? 1 : 0;
  return input.fill ? 2 : input.values.empty() ? 0 : 1;
}

Weight weigh(const Case& call, bool valid, Traits traits, Kind family) {
  const bool is_about_numbers = family == Kind::WrongValues || family == Kind::Imprecise;
  Weight weight{.invalid = !valid, .traits = std::popcount(traits.bits())};
  for (int64_t number = 0; number < std::ssize(call.tensors); ++number) {
    const Tensor& tensor = call.tensors[number];
    const bool is_input = number < call.input_count();
    Wide& sizes = is_input ? weight.input_sizes : weight.out_sizes;
    sizes += tensor.capacity() + (tensor.is_view() ? tensor.numel() : 0);
    weight.fills += call.spec->computes && is_input ? weigh_contents(tensor, is_about_numbers)
                    : tensor.fill                   ? 1
                                                    : 0;
    for (const int64_t size : tensor.sizes) sizes += magnitude(size);
    (is_input ? weight.dimensions : weight.dtypes) += 1 + tensor.rank();
    if (fixed_dtype(call, number) == tensor.dtype) continue;
    weight.dtypes += std::ranges::find(kDtypes, tensor.dtype, &DtypeFacts::dtype) - kDtypes.begin();
  }
  if (call.spec->computes) weight.exponents = sum_of_exponents(call);
  for (const Argument& argument : call.arguments)
    weight.dimensions += std::ssize(argument.ints) + std::ssize(argument.reals);
  for_each_integer(call,
                   [&](int64_t value, const Parameter&) { weight.integers += magnitude(value); });
  return weight;
}

// How long a loop over some tensor's dimensions, or up to some argument, may run.
Wide longest_loop(const Case& call, const Expectation& expectation) {
  Wide most = volume_of(call, expectation);
  for_each_integer(
      call, [&](int64_t value, const Parameter&) { most = std::max(most, magnitude(value)); });
  return most;
}

class Shrinker {
 public:
  Shrinker(FailingCase start, const Probe& probe, const std::function<bool()>& should_stop)
      : probe_(probe),
        should_stop_(should_stop),
        most_bytes_(start.call.bytes() + std::clamp<Wide>(3 * start.call.bytes(), kMaxDrawnBytes,
                                                          Wide{16} * kMaxDrawnBytes)) {
    adopt(std::move(start));
  }

  FailingCase run() {
    while (!is_spent() && step()) {
    }
    return std::move(best_);
  }

 private:
  bool is_spent() const { return probes_ >= kMaxProbes || (should_stop_ && should_stop_()); }

  bool step() {
    const bool is_small = weight_.dimensions <= kFewDimensions;
    const bool is_long = weight_.input_sizes > kMostSpelledElements;
    // A fill gives other values in other sizes.
    return take_one(offer_without_contents, false) || take_one(offer_spelled_out, false) ||
           (is_long && take_one(offer_stretches, false)) || turn_valid() ||
           remove_a_trait(is_small) || simplify(false) || (!is_small && remove_a_trait(true)) ||
           simplify(true);
  }

  void adopt(FailingCase better) {
    best_ = std::move(better);
    const Expectation expectation = expect(best_.call);
    rule_ = expectation.is_valid() ? "" : expectation.rule;
    traits_ = Traits::of(best_.call, expectation);
    weight_ = weigh(best_.call, rule_.empty(), traits_, best_.failure.family);
    text_ = to_text(best_.call);
    volume_ = longest_loop(best_.call, expectation);
  }

  bool is_same_fault(const Failure& failure) const {
    // A stray access that lands in a neighbour shows as a changed input or a wrong value.
    if ((removing_ == Trait::Adjacent || removing_ == Trait::Shared) &&
        failure.family == Kind::MemoryError)
      return true;
    return failure.is_like(best_.failure) || is_plainer(failure, best_.failure);
  }

  // Probes a complete case if it would be a step forward, and adopts it if it still fails.
  bool consider(Case call, std::string_view rule) {
    mend_attributes(call);
    if (call.bytes() > most_bytes_) return false;
    const Expectation expectation = expect(call);
    if ((expectation.is_valid() ? "" : expectation.rule) != rule) return false;
    const Traits traits = Traits::of(call, expectation);
    // The out of an invalid call has no right size, so it may turn dynamic.
    const uint64_t free = rule.empty() ? 0 : uint64_t{1} << static_cast<int>(Trait::Resized);
    if ((traits.bits() & ~traits_.bits() & ~free) != 0) return false;
    if (removing_ && traits.has(*removing_)) return false;
    // A call that is slow by its huge numbers would otherwise end up just at the time limit.
    if (best_.failure.family == Kind::Timeout && !traits.large().none() &&
        longest_loop(call, expectation) < std::min(volume_, kEndlessVolume)) {
      return false;
    }
    const Weight weight = weigh(call, rule.empty(), traits, best_.failure.family);
    if (weight_ < weight) return false;
    const std::string text = to_text(call);
    if (!(weight < weight_) && std::pair(text.size(), std::string_view(text)) >=
                                   std::pair(text_.size(), std::string_view(text_))) {
      return false;
    }
    found_neighbour_ = true;
    if (!tried_.insert(hash_text(text)).second || is_spent()) return false;
    ++probes_;
    std::optional<Failure> failure = probe_(call);
    if (!failure || !is_same_fault(*failure)) return false;
    adopt({std::move(call), std::move(*failure)});
    return true;
  }

  // Completes each edit of `before`, and considers the results. Edits often coincide.
  Offer completing(const Case& before, Aim aim) {
    return [this, &before, aim, last = Case{}](Case edited) mutable {
      if (edited == last || is_spent()) return false;
      last = edited;
      return offer_refitted(std::move(edited), before, aim,
                            [&](Case call) { return consider(std::move(call), aim.rule); });
    };
  }

  bool turn_valid() {
    if (rule_.empty() || !best_.failure.may_precede_checks()) return false;
    const Case before = best_.call;
    const Case tamed =
        with_all_sizes(before, [](int64_t size) { return is_huge(size) ? 2 : size; });
    found_neighbour_ = false;
    for (const Case* start : {&before, &tamed}) {
      if (completing(before, {"", true})(*start)) return true;
      if (found_neighbour_) return false;
    }
    return weight_.dimensions <= kFewDimensions && try_fresh_arguments(tamed);
  }

  // No small change makes the call valid, so its inputs get the arguments of valid draws.
  bool try_fresh_arguments(const Case& inputs) {
    for (uint64_t seed = 0; seed < kPlainDrawsTried && !found_neighbour_; ++seed) {
      SeededChoices choices(seed);
      const Case drawn = draw_valid(*inputs.spec, choices);
      Case edited = inputs;
      for (size_t i = 0; i < drawn.arguments.size(); ++i) {
        if (!is_tensor(inputs.spec->schema.parameters[i].role))
          edited.arguments[i] = drawn.arguments[i];
      }
      if (completing(inputs, {""})(std::move(edited))) return true;
    }
    return false;
  }

  bool remove_a_trait(bool repair) {
    const Case before = best_.call;
    const bool removed = std::ranges::any_of(traits_.list(), [&](Trait trait) {
      removing_ = trait;
      found_neighbour_ = false;
      return offer_without_trait(before, trait, completing(before, {rule_, repair})) ||
             (repair && !found_neighbour_ && trait != Trait::RankLimit && try_fresh_draws());
    });
    removing_.reset();
    return removed;
  }

  // No edit gave a valid call without the trait, so nothing shows yet that the trait is needed.
  bool try_fresh_draws() {
    if (!rule_.empty() || drew_without_ >> static_cast<int>(*removing_) & 1) return false;
    drew_without_ |= uint64_t{1} << static_cast<int>(*removing_);
    const Spec& spec = *best_.call.spec;
    for (uint64_t seed = 0; seed < kPlainDrawsTried; ++seed) {
      SeededChoices choices(seed);
      if (consider(draw_valid(spec, choices), "")) return true;
    }
    return false;
  }

  bool take_one(Simplifier simplifier, bool repair) {
    const Case before = best_.call;
    return simplifier(before, completing(before, {rule_, repair}));
  }

  // Takes each simplifier as far as it goes, since the one that just worked is the likeliest to.
  bool simplify(bool repair) {
    bool simpler = false;
    for (const Simplifier simplifier : simplifiers()) {
      while (take_one(simplifier, repair)) simpler = true;
      if (simpler && repair) break;
    }
    return simpler;
  }

  const Probe& probe_;
  const std::function<bool()>& should_stop_;
  const Wide most_bytes_;
  FailingCase best_;
  std::string_view rule_;
  Traits traits_;
  Weight weight_;
  std::string text_;
  Wide volume_ = 0;
  std::unordered_set<uint64_t> tried_;
  int probes_ = 0;
  std::optional<Trait> removing_;
  bool found_neighbour_ = false;
  uint64_t drew_without_ = 0;
};

}  // namespace

FailingCase shrink(FailingCase start, const Probe& probe,
                   const std::function<bool()>& should_stop) {
  return Shrinker(std::move(start), probe, should_stop).run();
}

}  // namespace stridewise::suite

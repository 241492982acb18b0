#include "oracles/shrink/shrink.h"

#include <bit>
#include <tuple>
#include <unordered_set>

#include "oracles/case/print.h"
#include "oracles/draw/draw_outs.h"
#include "oracles/draw/generate.h"
#include "oracles/expect/shared_rules.h"
#include "oracles/shrink/edits.h"
#include "oracles/shrink/refit.h"

namespace stridewise::suite {
namespace {

constexpr int kMaxProbes = 4000;
constexpr uint64_t kPlainDrawsTried = 200;

// Compared in this order; each step must lower it, so that the search ends.
struct Weight {
  bool invalid;
  int traits;
  int64_t dimensions = 0;
  Wide input_sizes = 0;
  Wide integers = 0;
  Wide out_sizes = 0;
  int64_t dtypes = 0;
  size_t text_length;
  std::string text;

  bool operator<(const Weight& other) const {
    const auto key = [](const Weight& w) {
      return std::tie(w.invalid, w.traits, w.dimensions, w.input_sizes, w.integers, w.out_sizes,
                      w.dtypes, w.text_length, w.text);
    };
    return key(*this) < key(other);
  }
};

Weight weigh(const Case& call, bool valid, Traits traits, const std::string& text) {
  Weight weight{.invalid = !valid,
                .traits = std::popcount(traits.bits()),
                .text_length = text.size(),
                .text = text};
  for (int64_t number = 0; number < std::ssize(call.tensors); ++number) {
    const Tensor& tensor = call.tensors[number];
    const bool is_input = number < call.input_count();
    Wide& sizes = is_input ? weight.input_sizes : weight.out_sizes;
    sizes += tensor.capacity();
    for (const int64_t size : tensor.sizes) sizes += magnitude(size);
    (is_input ? weight.dimensions : weight.dtypes) += 1 + tensor.rank();
    weight.dtypes += std::ranges::find(kDtypes, tensor.dtype, &DtypeFacts::dtype) - kDtypes.begin();
  }
  for (const Argument& argument : call.arguments) weight.dimensions += std::ssize(argument.ints);
  for_each_integer(call,
                   [&](int64_t value, const Parameter&) { weight.integers += magnitude(value); });
  return weight;
}

class Shrinker {
 public:
  Shrinker(FailingCase start, const Probe& probe, const ShrinkOptions& options)
      : probe_(probe),
        options_(options),
        most_bytes_(std::max<Wide>(4 * start.call.bytes(), kMaxDrawnBytes)) {
    adopt(std::move(start));
  }

  FailingCase run() {
    while (!is_spent() && (turn_valid() || remove_a_trait() || simplify())) {
    }
    return std::move(best_);
  }

 private:
  bool is_spent() const {
    return probes_ >= kMaxProbes || (options_.should_stop && options_.should_stop());
  }

  void adopt(FailingCase better) {
    best_ = std::move(better);
    const Expectation expectation = expect(best_.call);
    rule_ = expectation.is_valid() ? "" : expectation.rule;
    traits_ = Traits::of(best_.call, expectation);
    weight_ = weigh(best_.call, rule_.empty(), traits_, to_text(best_.call));
  }

  bool is_same_fault(const Failure& failure, bool valid) const {
    // A stray access that lands in a neighbour shows as a changed input or a wrong value.
    if (removing_ == Trait::Adjacent && failure.family == Kind::MemoryError) return true;
    if (rule_.empty()) return failure.family == best_.failure.family;
    if (valid) return failure.has_site_of(best_.failure);
    return !options_.keep_kind || failure.kind == best_.failure.kind;
  }

  // Probes a complete case if it would be a step forward, and adopts it if it still fails.
  bool consider(Case call, std::string_view rule) {
    mend_attributes(call);
    if (call.bytes() > most_bytes_) return false;
    const Expectation expectation = expect(call);
    if ((expectation.is_valid() ? "" : expectation.rule) != rule) return false;
    const Traits traits = Traits::of(call, expectation);
    // The out of an invalid call has no right size, so it may turn dynamic.
    const uint32_t free = rule.empty() ? 0 : 1U << static_cast<int>(Trait::Resized);
    if ((traits.bits() & ~traits_.bits() & ~free) != 0) return false;
    const std::string text = to_text(call);
    if (!(weigh(call, rule.empty(), traits, text) < weight_)) return false;
    if (removing_ && traits.has(*removing_)) return false;
    found_neighbour_ = true;
    if (!tried_.insert(hash_text(text)).second || is_spent()) return false;
    ++probes_;
    std::optional<Failure> failure = probe_(call);
    if (!failure || !is_same_fault(*failure, rule.empty())) return false;
    adopt({std::move(call), std::move(*failure)});
    return true;
  }

  // Completes each edit of `before`, and considers the results.
  Offer completing(const Case& before, std::string_view rule) {
    return [this, &before, rule](Case edited) {
      return !is_spent() && offer_refitted(std::move(edited), before, rule, [&](Case call) {
        return consider(std::move(call), rule);
      });
    };
  }

  bool turn_valid() {
    if (rule_.empty() || !is_fatal(best_.failure.kind) || options_.keep_kind) return false;
    const Case before = best_.call;
    return completing(before, "")(before);
  }

  bool remove_a_trait() {
    const Case before = best_.call;
    const bool removed = std::ranges::any_of(traits_.list(), [&](Trait trait) {
      removing_ = trait;
      found_neighbour_ = false;
      return offer_without_trait(before, trait, completing(before, rule_)) ||
             (!found_neighbour_ && trait != Trait::RankLimit && try_fresh_draws());
    });
    removing_.reset();
    return removed;
  }

  // No edit gave a valid call without the trait, so nothing shows yet that the trait is needed.
  bool try_fresh_draws() {
    if (!rule_.empty() || drew_without_ >> static_cast<int>(*removing_) & 1) return false;
    drew_without_ |= 1U << static_cast<int>(*removing_);
    const Spec& spec = *best_.call.spec;
    for (uint64_t seed = 0; seed < kPlainDrawsTried; ++seed) {
      SeededChoices choices(seed);
      if (consider(draw_valid(spec, choices), "")) return true;
    }
    return false;
  }

  bool simplify() {
    const Case before = best_.call;
    return offer_simpler(before, completing(before, rule_));
  }

  const Probe& probe_;
  const ShrinkOptions& options_;
  const Wide most_bytes_;
  FailingCase best_;
  std::string_view rule_;
  Traits traits_;
  Weight weight_;
  std::unordered_set<uint64_t> tried_;
  int probes_ = 0;
  std::optional<Trait> removing_;
  bool found_neighbour_ = false;
  uint32_t drew_without_ = 0;
};

}  // namespace

FailingCase shrink(FailingCase start, const Probe& probe, const ShrinkOptions& options) {
  return Shrinker(std::move(start), probe, options).run();
}

}  // namespace stridewise::suite

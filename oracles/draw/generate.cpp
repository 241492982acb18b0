#include "oracles/draw/generate.h"

#include "oracles/draw/break_rule.h"
#include "oracles/draw/draw_inputs.h"
#include "oracles/draw/draw_outs.h"
#include "oracles/draw/perturb.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

constexpr int kAttempts = 8;

// A steered draw may be choosy.
constexpr int kSteeredAttempts = 64;

// Longer lists make long lines and slow cases, and reach no new rule.
constexpr size_t kMaxDrawnTensors = 160;

bool has_malformed_tensor(const Case& call) {
  return std::ranges::any_of(call.tensors,
                             [](const Tensor& tensor) { return !metadata_fault(tensor).empty(); });
}

// A refusal under a restriction shows nothing, and hides a missing check. Some such calls are still
// drawn, since what a target accepts of them must be right.
bool is_likely_wasted(Draw& draw, const Case& call) {
  return draw.options().may_refuse && draw.options().may_refuse(call) &&
         (draw.options().has(STRIDEWISE_VALID_CALLS_ONLY) || !draw.maybe(4));
}

// The sizes, layouts and arguments that have this number, in the dtype that is drawn. They are the
// same on every seed, so that what a kernel compiles for them can be kept.
void draw_numbered_shape(const Spec& spec, int64_t number, Draw& draw) {
  SeededChoices choices(mix(hash_text(spec.schema.name), number));
  Draw numbered(spec, choices, draw.options());
  numbered.settle(number % 3 == 2 ? Draw::Sizing::Small : Draw::Sizing::Vector);
  numbered.settle(draw.dtype());
  if (draw.options().favours_contiguous) numbered.settle(Draw::Layout::Contiguous);
  spec.draw(numbered);
  draw.call() = std::move(numbered.call());
}

// Draws until `edit` gives a usable case. The plainest choices always give one.
template <class Aim, class Edit>
Case draw_usable(const Spec& spec, Choices& choices, const DrawOptions& options, const Aim& aim,
                 const Edit& edit, int attempts = kAttempts) {
  TapeChoices plainest;
  for (int attempt = 0;; ++attempt) {
    Draw draw(spec, attempt < attempts ? choices : plainest, options);
    if (attempt < attempts) aim(draw);
    if (options.shapes > 0 && attempt < attempts && draw.breaking("")) {
      draw_numbered_shape(spec, draw.between(0, options.shapes - 1), draw);
    } else {
      spec.draw(draw);
    }
    Case& call = draw.call();
    draw_storages(draw, call);
    draw_outs(draw, call);
    // Where the sizes of the outs follow from contents, the spec has drawn those.
    if (!std::ranges::all_of(call.inputs(), &Tensor::has_contents)) draw_contents(draw, call);
    const bool usable = is_drawable(call, draw.most_bytes()) && !has_malformed_tensor(call) &&
                        (attempt >= attempts / 2 || !is_likely_wasted(draw, call));
    if (attempt == attempts ||
        (usable && edit(draw, call) && is_drawable(call, draw.most_bytes()))) {
      return std::move(call);
    }
  }
}

// Tries edits of one valid call until one breaks `rule`, and else settles for the last.
void perturb_towards(Draw& draw, Case& call, std::string_view rule) {
  const Case valid = call;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    if (attempt > 0) call = valid;
    perturb(draw, call, rule);
    const Expectation expectation = expect_of_inputs(call);
    const auto past_limit = [&](const Result& result) { return limit_fault(result) == rule; };
    if (rule.empty() || expectation.rule == rule ||
        std::ranges::any_of(expectation.results, past_limit)) {
      break;
    }
  }
  draw_outs(draw, call);
}

// A kernel that returns early when there is nothing to move may skip its checks too.
void make_empty_if_still_breaking(Case& call, std::string_view rule) {
  Case empty = call;
  for (Tensor& tensor : empty.tensors) {
    if (tensor.rank() == 0 || tensor.alias) return;
    tensor.sizes.front() = 0;
  }
  mend_attributes(empty);
  if (expect(empty).rule == rule) call = std::move(empty);
}

std::string_view pick_rule(const Spec& spec, Choices& choices, const DrawOptions& options) {
  // Most missing checks are among an operator's own rules, and fewest about malformed tensors.
  const std::vector<Rule>& rules = spec.all_rules;
  const auto weight = [&](size_t place) -> uint32_t {
    const std::string_view rule = rules[place].name;
    if (!is_held_to(rule, options.promises)) return 0;
    return place < spec.rules.size() ? 4 : shared_rule(rule)->weight;
  };
  Ints ends{0};
  for (size_t place = 0; place < rules.size(); ++place) ends.push_back(ends.back() + weight(place));
  if (ends.back() == 0) return "";
  const int64_t point = choices.below(static_cast<uint32_t>(ends.back()));
  return rules[std::ranges::upper_bound(ends, point) - ends.begin() - 1].name;
}

}  // namespace

bool is_drawable(const Case& call, int64_t most_bytes) {
  const auto is_short = [](const Ints& list) { return std::ssize(list) <= 4 * kMaxRank; };
  return call.tensors.size() <= kMaxDrawnTensors && call.bytes() <= most_bytes &&
         std::ranges::all_of(call.arguments, is_short, &Argument::ints) &&
         std::ranges::all_of(call.tensors, is_short, &Tensor::sizes) &&
         std::ranges::all_of(call.tensors, is_short, &Tensor::order);
}

Case draw_valid(const Spec& spec, Choices& choices, const DrawOptions& options) {
  return draw_usable(spec, choices, options, [](Draw&) {}, [](Draw&, Case&) { return true; });
}

Case draw_steered(const Spec& spec, Choices& choices, const DrawOptions& options,
                  const std::function<void(Draw&)>& aim,
                  const std::function<bool(Draw&, Case&)>& edit) {
  return draw_usable(spec, choices, options, aim, edit, kSteeredAttempts);
}

Case draw_breaking(const Spec& spec, std::string_view rule, Choices& choices,
                   const DrawOptions& options) {
  const auto aim = [=](Draw& draw) { draw.aim_at(rule); };
  return draw_usable(spec, choices, options, aim, [&](Draw& draw, Case& call) {
    if (const Expectation expectation = expect(call); !expectation.is_valid()) {
      return expectation.rule == rule;
    }
    if (rule == kResultStrideLimit && !draw.maybe(8)) return false;  // a matter of layouts
    if (is_about_operands(rule)) {
      if (call.tensors.empty()) return false;
      break_rule(draw, call, rule);
      // An empty result overlaps nothing, fits anywhere and has every layout: try another call.
      if (expect(call).is_valid() && !draw.maybe(4)) return false;
    } else {
      perturb_towards(draw, call, rule);
    }
    if (!rule.empty() && draw.rarely(6)) make_empty_if_still_breaking(call, rule);
    if (options.has(STRIDEWISE_VALID_CALLS_ONLY)) return expect(call).is_valid();
    return about(rule) == About::Tensor || !has_malformed_tensor(call);
  });
}

Case draw_case(const Spec& spec, Choices& choices, const DrawOptions& options) {
  const uint32_t percent = choices.below(100);
  const bool is_valid_only = options.has(STRIDEWISE_VALID_CALLS_ONLY);
  if (percent < (is_valid_only ? 88U : 58U) + (options.shapes > 0 ? 12U : 0U))
    return draw_valid(spec, choices, options);
  // An edit with no aim often stays valid, with a value at the very edge.
  return draw_breaking(spec, percent < 70 ? "" : pick_rule(spec, choices, options), choices,
                       options);
}

}  // namespace stridewise::suite

#include "fuzz/mutator.h"

#include "oracles/case/parse.h"
#include "oracles/case/print.h"
#include "oracles/draw/break_rule.h"
#include "oracles/draw/draw_inputs.h"
#include "oracles/draw/draw_numbers.h"
#include "oracles/draw/draw_outs.h"
#include "oracles/draw/generate.h"
#include "oracles/draw/perturb.h"
#include "oracles/shrink/dimensions.h"
#include "oracles/shrink/refit.h"
#include "oracles/spec/facts.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

// Of every hundred mutations, how many are fresh draws. They keep all operators in play, and reach
// the bugs that coverage gives no hint of.
constexpr uint32_t kFreshPercent = 40;

// Longer loops count as new coverage, so a corpus drifts towards large cases. Each size of case
// gets about the same share of the time.
bool is_worth_its_time(const Case& call, Choices& choices) {
  constexpr uint32_t kCheapElements = 400;
  Wide elements = 1;
  for (const Tensor& tensor : call.tensors) elements += tensor.null ? 0 : tensor.capacity();
  return choices.below(static_cast<uint32_t>(elements)) < kCheapElements;
}

void set_data_dtype(Case& call, Dtype dtype) {
  for (int64_t number = 0; number < call.input_count(); ++number) {
    if (is_data(call, number)) call.tensors[number].dtype = dtype;
    call.tensors[number].offset_bytes = 0;
  }
  if (call.spec->out_follows_dtype && call.inputs().empty() && category(dtype) != Category::Unknown)
    call.set("dtype", Argument::of_int(static_cast<int64_t>(dtype)));
}

// Gives one dimension a newly drawn size, and lets the arguments follow.
void resize_a_dim(Draw& draw, Case& call) {
  const int64_t input = draw.between(0, call.input_count() - 1);
  if (call.inputs().empty() || call.tensors[input].rank() == 0) return perturb(draw, call);
  const int64_t dim = draw.dim(call.tensors[input].rank());
  const int64_t old_size = call.tensors[input].sizes[dim];
  const int64_t size = draw.one_of({draw.sizes(1)[0], old_size + 1, 2 * old_size, old_size / 2});
  const Case before = call;
  offer_resized(before, input, dim, size, [&](Case edited) {
    return offer_refitted(std::move(edited), before, {.repair = true}, [&](Case refitted) {
      if (!expect_of_inputs(refitted).is_valid()) return false;
      call = std::move(refitted);
      return true;
    });
  });
}

// A call with one rule broken has no second one broken, which would blur whose fault a failure is.
std::optional<Case> mutated(Case call, Choices& choices, const DrawOptions& options) {
  if (!expect_of_inputs(call).is_valid()) return draw_case(*call.spec, choices, options);
  Draw draw(*call.spec, choices, options);
  enum { Perturb, Resize, Relayout, Retype, Break, NewOuts, Revalue };
  const size_t edit = draw.weighted({25, 30, 15, 12, 10, 8, call.spec->computes ? 80U : 0U});
  if (edit == Revalue) {
    perturb_numbers(draw, call);
    mend_attributes(call);
    return call;
  }
  if (edit == Perturb) perturb(draw, call);
  if (edit == Resize) resize_a_dim(draw, call);
  if (edit == Retype) set_data_dtype(call, draw.data_dtype());
  if (edit == Relayout) {
    for (Tensor& input : call.inputs()) {
      input.strides.clear();
      input.order = draw.order(input.rank());
    }
    draw_storages(draw, call);
  }
  mend_attributes(call);
  if (!is_drawable(call)) return std::nullopt;

  // The outs keep their layout most of the time: it may be what made the case worth keeping.
  const std::optional<Ints> order =
      call.outs().empty() ? std::nullopt : std::optional(call.outs()[0].order);
  draw_outs(draw, call);
  if (order && (edit == Resize || edit == Retype) && !expect_of_inputs(call).order) {
    for (Tensor& out : call.outs()) out.order = order_at_rank(*order, out.rank());
  }
  if (edit == Retype) draw_contents(draw, call);
  if (edit == Break && !call.tensors.empty() && expect(call).is_valid()) {
    const std::string_view rule = draw.one_of(call.spec->all_rules).name;
    if (is_about_operands(rule) && is_held_to(rule, options.promises)) break_rule(draw, call, rule);
  }
  return call;
}

// Takes an argument from a call of the same operator, and otherwise a dtype and a layout.
std::optional<Case> crossed(Case call, const Case& other, Choices& choices,
                            const DrawOptions& options) {
  if (!expect_of_inputs(call).is_valid() || !expect(other).is_valid()) return std::nullopt;
  Draw draw(*call.spec, choices, options);
  const Parameter& parameter = draw.one_of(call.schema->parameters);
  if (other.spec == call.spec && !is_tensor(parameter.role)) {
    call.set(parameter.name, other.argument(parameter.name));
  } else if (!other.tensors.empty()) {
    const Tensor& model = other.tensors.front();
    set_data_dtype(call, model.dtype);
    for (Tensor& input : call.inputs()) input.order = order_at_rank(model.order, input.rank());
  }
  mend_attributes(call);
  draw_outs(draw, call);
  return call;
}

}  // namespace

std::vector<Case> cases_in(std::span<const uint8_t> input, const Registry& registry,
                           const std::vector<const Spec*>& specs) {
  std::vector<Case> cases;
  std::string_view text(reinterpret_cast<const char*>(input.data()), input.size());
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    try {
      std::optional<Case> call = parse_line(line, registry);
      if (!call || !contains(specs, call->spec)) continue;
      call = with_default_outs(std::move(*call));
      if (call->bytes() <= kMaxDrawnBytes) cases.push_back(std::move(*call));
    } catch (const SyntaxError&) {
      continue;  // another engine's byte mutations make such lines
    }
  }
  return cases;
}

std::optional<Case> Mutator::pick(std::span<const uint8_t> input, Choices& choices) const {
  std::vector<Case> cases = cases_in(input, *registry_, specs_);
  if (cases.empty()) return std::nullopt;
  return std::move(cases[choices.below(static_cast<uint32_t>(cases.size()))]);
}

size_t Mutator::write(const std::optional<Case>& call, std::span<uint8_t> buffer,
                      Choices& choices) const {
  std::string text =
      call && is_drawable(*call) && is_worth_its_time(*call, choices) ? to_text(*call) : "";
  if (text.empty() || text.size() >= buffer.size()) {
    const Spec& spec = *specs_[choices.below(static_cast<uint32_t>(specs_.size()))];
    text = to_text(draw_case(spec, choices, options_(spec)));
  }
  text += '\n';
  if (text.size() > buffer.size()) text = "\n";
  std::ranges::copy(text, buffer.begin());
  return text.size();
}

size_t Mutator::mutate(std::span<const uint8_t> input, std::span<uint8_t> buffer,
                       uint64_t seed) const {
  // libFuzzer's seeds have 31 bits, and would repeat a fresh draw within a long run.
  SeededChoices choices(
      mix(seed, hash_text({reinterpret_cast<const char*>(input.data()), input.size()})));
  std::optional<Case> call;
  if (choices.below(100) >= kFreshPercent) call = pick(input, choices);
  if (const Spec* spec = call ? call->spec : nullptr)
    call = mutated(std::move(*call), choices, options_(*spec));
  return write(call, buffer, choices);
}

size_t Mutator::cross(std::span<const uint8_t> first, std::span<const uint8_t> second,
                      std::span<uint8_t> buffer, uint64_t seed) const {
  SeededChoices choices(seed);
  std::optional<Case> call = pick(first, choices);
  const std::optional<Case> other = pick(second, choices);
  return write(
      call && other ? crossed(*call, *other, choices, options_(*other->spec)) : std::nullopt,
      buffer, choices);
}

}  // namespace stridewise::suite
